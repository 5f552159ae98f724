// Package plainstack runs stacks from any HOT template. It keeps its hands off the stacks of clusters.
package plainstack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/stoker-k8s/stoker/driver/openstack"
	"github.com/stoker-k8s/stoker/driver/openstack/heat"
	"github.com/stoker-k8s/stoker/driver/openstack/session"
	"github.com/stoker-k8s/stoker/driver/poll"
	"github.com/stoker-k8s/stoker/internal/suggest"
)

const (
	// defaultTimeout is Heat's, for a stack that has none of its own.
	defaultTimeout = time.Hour
	// grace lets Heat report its own timeout, which says more than ours.
	grace = 5 * time.Minute
)

// Manager works on the stacks of one project.
type Manager struct {
	session *session.Session
	heat    *heat.Client
}

// New returns a manager without calling the cloud.
func New(s *session.Session) (*Manager, error) {
	client, err := heat.New(s)
	if err != nil {
		return nil, err
	}
	return &Manager{session: s, heat: client}, nil
}

// Heat returns the client, for reading.
func (m *Manager) Heat() *heat.Client { return m.heat }

// Find returns a stack by name or id, and suggests a name if there is no such stack.
func (m *Manager) Find(ctx context.Context, nameOrID string) (heat.Stack, error) {
	stack, err := m.heat.Get(ctx, nameOrID)
	if !errors.Is(err, heat.ErrNotFound) {
		return stack, err
	}
	others, _ := m.heat.List(ctx, heat.ListOptions{}) // The suggestion is a courtesy.
	names := make([]string, len(others))
	for i, other := range others {
		names[i] = other.Name
	}
	return stack, fmt.Errorf("%w%s", err, suggest.Hint(nameOrID, names))
}

// FindToChange is Find for a stack that is about to get the verb "update" or "delete". It refuses a
// cluster's stack, whose secrets, lease and load balancers only the cluster commands look after.
func (m *Manager) FindToChange(ctx context.Context, nameOrID, verb string) (heat.Stack, error) {
	stack, err := m.Find(ctx, nameOrID)
	switch {
	case err != nil:
		return stack, err
	case stack.Deleted():
		return stack, fmt.Errorf("stack %q is already deleted", nameOrID)
	case slices.Contains(stack.Tags, openstack.ClusterTag):
		return stack, fmt.Errorf("stack %q is a cluster\n  use `stoker cluster %s %s`", stack.Name, verb, stack.Name)
	case stack.Parent != "":
		return stack, fmt.Errorf("stack %q is nested in stack %s\n  change that one instead", stack.Name, stack.Parent)
	case verb == "update" && stack.InProgress():
		// Heat would take the update, and drop the running operation for it.
		return stack, fmt.Errorf("stack %q is %s\n  wait for that with `stoker stack show %s --wait`", stack.Name, stack.Status, stack.Name)
	}
	return stack, nil
}

// Create submits a new stack and returns what is known of it without asking.
func (m *Manager) Create(ctx context.Context, s *Submission) (heat.Stack, error) {
	id, err := m.heat.Create(ctx, m.request(s, heat.Stack{}))
	return s.applied(heat.Stack{ID: id, Name: s.request.Name}, "CREATE"), uncertain(ctx, s.request.Name, err)
}

// PreviewCreate returns what Create would make.
func (m *Manager) PreviewCreate(ctx context.Context, s *Submission) ([]heat.Change, error) {
	return m.heat.PreviewCreate(ctx, m.request(s, heat.Stack{}))
}

// Update submits a change to a stack from FindToChange, and returns what is known of it without asking.
func (m *Manager) Update(ctx context.Context, stack heat.Stack, s *Submission) (heat.Stack, error) {
	if err := s.checkParameterNames(stack); err != nil {
		return stack, err
	}
	request := m.request(s, stack)
	if request.Tags == nil {
		request.Tags = stack.Tags // Heat would drop them.
	}
	update := m.heat.Update
	if s.existing {
		update = m.heat.Patch
	}
	return s.applied(stack, "UPDATE"), uncertain(ctx, stack.Name, update(ctx, stack, request))
}

// PreviewUpdate returns what Update would do.
func (m *Manager) PreviewUpdate(ctx context.Context, stack heat.Stack, s *Submission) ([]heat.Change, error) {
	if err := s.checkParameterNames(stack); err != nil {
		return nil, err
	}
	return m.heat.PreviewUpdate(ctx, stack, m.request(s, stack), s.existing)
}

// Delete starts deleting a stack from FindToChange, unless that is under way.
func (m *Manager) Delete(ctx context.Context, stack heat.Stack) error {
	if stack.Status == "DELETE_IN_PROGRESS" {
		return nil
	}
	return uncertain(ctx, stack.Name, m.heat.Delete(ctx, stack))
}

// request returns what to send, after hiding its secrets from the cloud's messages. In an update,
// the stack's masked parameters tell which are hidden even where no template is given.
func (m *Manager) request(s *Submission, stack heat.Stack) heat.Request {
	m.session.Conceal(s.secrets...)
	for name, stored := range stack.Parameters {
		if stored == "******" {
			m.session.Conceal(s.request.Parameters[name])
			m.session.Conceal(s.request.ListParameters[name]...)
		}
	}
	return s.request
}

// checkParameterNames does for a stored template what the linter does for a file. Heat itself
// drops an unknown parameter of a patch without a word.
func (s *Submission) checkParameterNames(stack heat.Stack) error {
	names := s.request.ClearParameters
	if len(s.request.Template) == 0 {
		names = slices.Concat(names, slices.Sorted(maps.Keys(s.request.Parameters)), slices.Sorted(maps.Keys(s.request.ListParameters)))
	}
	for _, name := range names {
		if _, ok := stack.Parameters[name]; !ok {
			return fmt.Errorf("stack %q has no parameter %q%s", stack.Name, name, suggest.Hint(name, slices.Collect(maps.Keys(stack.Parameters))))
		}
	}
	return nil
}

// applied returns the stack as it is just after Heat has taken the submission.
func (s *Submission) applied(stack heat.Stack, action string) heat.Stack {
	stack.Status, stack.StatusReason = action+"_IN_PROGRESS", ""
	stack.Timeout = cmp.Or(s.request.Timeout, stack.Timeout)
	if s.request.Rollback != nil {
		stack.Rollback = *s.request.Rollback
	}
	return stack
}

// uncertain adds a warning to an error that leaves open whether Heat got the request.
func uncertain(ctx context.Context, name string, err error) error {
	if err != nil && (poll.IsTransient(err) || ctx.Err() != nil) {
		return fmt.Errorf("%w\n  Heat may have taken the request all the same; see `stoker stack show %s`", err, name)
	}
	return err
}

// Wait follows an action, as for heat.Client.Watch, and returns the stack as it was last seen.
func (m *Manager) Wait(ctx context.Context, stack heat.Stack, action string, report func(poll.Progress)) (heat.Stack, error) {
	watcher := m.heat.Watch(stack, action)
	// A rollback gets the whole timeout again.
	limit := cmp.Or(stack.Timeout, defaultTimeout)
	if stack.Rollback {
		limit *= 2
	}
	err := poll.Run(ctx, watcher.Step, poll.Options{Report: report, Deadline: time.Now().Add(limit + grace)})
	stack = watcher.Stack()
	switch {
	case errors.As(err, new(*poll.Stopped)):
		// The id, because a name no longer finds a stack once it is deleted.
		return stack, fmt.Errorf("stack %q: %w\n  watch it again with `stoker stack show %s --wait`", stack.Name, err, stack.ID)
	case err != nil:
		return stack, fmt.Errorf("stack %q is %s\n  %w", stack.Name, stack.Status, indented{err})
	}
	return stack, nil
}

// indented keeps the further lines of a message, such as a node's log, with its first.
type indented struct{ error }

func (e indented) Error() string { return strings.ReplaceAll(e.error.Error(), "\n", "\n    ") }
func (e indented) Unwrap() error { return e.error }

// Reason returns the stack's status reason, or for a failed stack the innermost cause.
func (m *Manager) Reason(ctx context.Context, stack heat.Stack) string {
	if stack.Failed() {
		if failure, ok := errors.AsType[*poll.Failure](m.heat.Failure(ctx, stack)); ok {
			return failure.Error()
		}
	}
	return stack.StatusReason
}
