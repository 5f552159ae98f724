package heat

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/stoker-k8s/stoker/driver/poll"
)

// maxSettlePolls is about half a minute at the default delays.
const maxSettlePolls = 7

// Watcher follows one stack's latest operation.
type Watcher struct {
	client *Client
	stack  Stack
	action string
	marker string
	// settlePolls counts the steps spent on an unsettled status.
	settlePolls int
}

// Watch follows the action ("CREATE", "UPDATE" or "DELETE") that was just submitted, or with "" whichever is running.
func (c *Client) Watch(stack Stack, action string) *Watcher {
	return &Watcher{client: c, stack: stack, action: action}
}

// Stack returns the stack as the last step saw it.
func (w *Watcher) Stack() Stack { return w.stack }

// Events returns the events of the latest operation that it has not returned yet.
func (w *Watcher) Events(ctx context.Context) ([]poll.Event, error) {
	events, err := w.client.Events(ctx, w.stack, w.marker)
	if len(events) > 0 {
		w.marker = events[len(events)-1].ID
	}
	return LatestOperation(events), err
}

// Step is a step for poll.Run. A failed operation is a *poll.Failure.
func (w *Watcher) Step(ctx context.Context) (poll.Progress, error) {
	stack, err := w.client.Reload(ctx, w.stack)
	var events []poll.Event
	if err == nil {
		w.stack = stack
		events, err = w.Events(ctx)
	}
	switch {
	case errors.Is(err, ErrNotFound):
		w.stack.Status = "DELETE_COMPLETE"
	case err != nil:
		return poll.Progress{}, poll.Unwatchable(err)
	}
	progress := poll.Progress{Status: w.stack.Status, Events: events}
	action, _, _ := strings.Cut(w.stack.Status, "_")
	switch {
	case w.action != "" && action != w.action && action != "ROLLBACK":
		if w.action == "DELETE" {
			// Without convergence, Heat first cancels the running operation, and answers before that is done.
			progress.Note = "waiting for Heat to start the delete"
			return progress, nil
		}
		return progress, &poll.Failure{Reason: fmt.Sprintf("another operation took over the stack, which is now %s", w.stack.Status)}
	case w.stack.InProgress():
		return progress, nil
	case err == nil && w.unsettled(action) && w.settlePolls < maxSettlePolls:
		w.settlePolls++
		return progress, nil
	case w.stack.Failed():
		return progress, w.client.Failure(ctx, w.stack)
	}
	progress.Done = true
	return progress, nil
}

// unsettled reports a status that looks final while Heat still has a step to take: starting the
// rollback of a failed stack, or freeing the name of a deleted one.
func (w *Watcher) unsettled(action string) bool {
	if w.stack.Deleted() {
		return w.stack.DeletedAt.IsZero()
	}
	return w.stack.Failed() && w.stack.Rollback && (action == "CREATE" || action == "UPDATE")
}
