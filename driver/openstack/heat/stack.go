package heat

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gophercloud/gophercloud/v2"
)

// Stack is a stack as Heat last reported it. Methods that take one need only its ID and Name.
type Stack struct {
	ID, Name, Description string
	// Status is ACTION_STATE, such as CREATE_IN_PROGRESS.
	Status, StatusReason string
	Tags                 []string
	// Parent is the id of the stack that this one is nested in.
	Parent string
	// Parameters is filled by Get, not by List. Heat masks the hidden ones.
	Parameters map[string]string
	// Outputs is for the caller to fill from Client.Outputs, since resolving them is slow.
	Outputs map[string]any
	// Timeout is zero if the cloud's default applies, and in a List.
	Timeout time.Duration
	// Rollback tells whether Heat undoes a failed operation.
	Rollback bool
	// UpdatedAt is when the latest update or delete began.
	CreatedAt, UpdatedAt, DeletedAt time.Time
	// ReadAt is the time of the answer by the server's clock.
	ReadAt time.Time
}

// InProgress reports whether Heat is working on the stack.
func (s Stack) InProgress() bool { return strings.HasSuffix(s.Status, "_IN_PROGRESS") }

// Failed reports whether the latest operation failed, rolled back or not.
func (s Stack) Failed() bool {
	return strings.HasSuffix(s.Status, "_FAILED") || s.Status == "ROLLBACK_COMPLETE"
}

// Deleted reports whether the stack is gone. Heat still shows such a stack by its id, and
// keeps its name taken for a moment more, until DeletedAt is set.
func (s Stack) Deleted() bool { return s.Status == "DELETE_COMPLETE" }

type stackJSON struct {
	ID              string                     `json:"id"`
	Name            string                     `json:"stack_name"`
	Description     string                     `json:"description"`
	Status          string                     `json:"stack_status"`
	StatusReason    string                     `json:"stack_status_reason"`
	Tags            []string                   `json:"tags"`
	Parent          string                     `json:"parent"`
	Parameters      map[string]json.RawMessage `json:"parameters"`
	TimeoutMinutes  int                        `json:"timeout_mins"`
	DisableRollback *bool                      `json:"disable_rollback"`
	Created         timestamp                  `json:"creation_time"`
	Updated         timestamp                  `json:"updated_time"`
	Deleted         timestamp                  `json:"deletion_time"`
}

func (c *Client) stack(raw stackJSON, readAt time.Time) Stack {
	return Stack{
		ID: raw.ID, Name: raw.Name, Description: raw.Description,
		Status: raw.Status, StatusReason: c.session.Redact(raw.StatusReason),
		Tags: raw.Tags, Parent: raw.Parent, Parameters: asText(raw.Parameters),
		Timeout:   time.Duration(raw.TimeoutMinutes) * time.Minute,
		Rollback:  raw.DisableRollback != nil && !*raw.DisableRollback,
		CreatedAt: raw.Created.Time, UpdatedAt: raw.Updated.Time, DeletedAt: raw.Deleted.Time, ReadAt: readAt,
	}
}

// asText leaves strings as they are and gives any other value as JSON.
func asText(values map[string]json.RawMessage) map[string]string {
	if values == nil {
		return nil
	}
	result := make(map[string]string, len(values))
	for name, value := range values {
		var text string
		if json.Unmarshal(value, &text) != nil {
			text = string(value)
		}
		result[name] = text
	}
	return result
}

// Get finds a stack by name or id, without resolving its outputs. A deleted stack is found by
// its id, and for a moment by its name.
func (c *Client) Get(ctx context.Context, nameOrID string) (Stack, error) {
	notFound := fmt.Errorf("%s %w", named(nameOrID), ErrNotFound)
	// These would address something else than one stack.
	if strings.Trim(nameOrID, ".") == "" || strings.Contains(nameOrID, "/") {
		return Stack{}, notFound
	}
	if nameOrID == "detail" {
		stacks, err := c.List(ctx, ListOptions{Name: nameOrID})
		if err != nil || len(stacks) == 0 {
			return Stack{}, cmp.Or(err, notFound)
		}
		return c.Reload(ctx, stacks[0])
	}
	opts := &gophercloud.RequestOpts{OkCodes: []int{http.StatusFound}}
	resp, err := c.service.Get(ctx, c.url(nil, "stacks", nameOrID), nil, opts) //nolint:bodyclose // gophercloud closes it.
	if err != nil {
		return Stack{}, describe("read", named(nameOrID), err)
	}
	location, err := resp.Location()
	if err != nil {
		return Stack{}, describe("read", named(nameOrID), err)
	}
	return c.Reload(ctx, Stack{Name: path.Base(path.Dir(location.Path)), ID: path.Base(location.Path)})
}

// Reload reads a known stack again, with one call where Get needs two.
func (c *Client) Reload(ctx context.Context, stack Stack) (Stack, error) {
	var answer struct{ Stack stackJSON }
	readAt, err := c.get(ctx, named(stack.Name), c.stackURL(stack, url.Values{"resolve_outputs": {"false"}}), &answer)
	if err != nil {
		return Stack{}, err
	}
	return c.stack(answer.Stack, readAt), nil
}

// Outputs resolves the stack's outputs. One that Heat cannot resolve is nil. Numbers are json.Number.
func (c *Client) Outputs(ctx context.Context, stack Stack) (map[string]any, error) {
	outputs, err := c.OutputList(ctx, stack)
	if err != nil {
		return nil, err
	}
	values := make(map[string]any, len(outputs))
	for _, output := range outputs {
		values[output.Key] = output.Value
	}
	return values, nil
}

// Output is one output of a stack.
type Output struct {
	Key         string `json:"output_key"`
	Value       any    `json:"output_value"`
	Description string `json:"description"`
	// Error says why there is no value.
	Error string `json:"output_error,omitempty"`
}

// OutputList is Outputs with descriptions and errors, sorted by key.
func (c *Client) OutputList(ctx context.Context, stack Stack) ([]Output, error) {
	var answer struct{ Stack struct{ Outputs []Output } }
	if _, err := c.get(ctx, named(stack.Name), c.stackURL(stack, nil), &answer); err != nil {
		return nil, err
	}
	outputs := answer.Stack.Outputs
	for i := range outputs {
		outputs[i].Error = c.session.Redact(outputs[i].Error)
	}
	slices.SortFunc(outputs, func(a, b Output) int { return cmp.Compare(a.Key, b.Key) })
	return outputs, nil
}

// Environment is what a stack was last submitted with.
type Environment struct {
	// Parameters holds the given values, hidden ones as "******". One that is not a string is JSON.
	Parameters       map[string]string
	ResourceRegistry map[string]any
}

// Environment returns the stack's stored environment.
func (c *Client) Environment(ctx context.Context, stack Stack) (Environment, error) {
	var answer struct {
		Parameters       map[string]json.RawMessage `json:"parameters"`
		ResourceRegistry map[string]any             `json:"resource_registry"`
	}
	_, err := c.get(ctx, named(stack.Name), c.stackURL(stack, nil, "environment"), &answer)
	return Environment{Parameters: asText(answer.Parameters), ResourceRegistry: answer.ResourceRegistry}, err
}

// ListOptions narrow a List.
type ListOptions struct {
	// Tags must all be on a stack.
	Tags []string
	Name string
	// Deleted adds the deleted stacks.
	Deleted bool
}

const pageSize = 1000

// List returns the project's stacks, newest first.
func (c *Client) List(ctx context.Context, opts ListOptions) ([]Stack, error) {
	query := url.Values{"limit": {strconv.Itoa(pageSize)}}
	if len(opts.Tags) > 0 {
		query.Set("tags", strings.Join(opts.Tags, ","))
	}
	if opts.Name != "" {
		query.Set("name", opts.Name)
	}
	if opts.Deleted {
		query.Set("show_deleted", "true")
	}
	var stacks []Stack
	for {
		var page struct{ Stacks []stackJSON }
		readAt, err := c.get(ctx, "the list of stacks", c.url(query, "stacks"), &page)
		if err != nil {
			return nil, err
		}
		for _, raw := range page.Stacks {
			stacks = append(stacks, c.stack(raw, readAt))
		}
		if len(page.Stacks) < pageSize {
			return stacks, nil
		}
		query.Set("marker", page.Stacks[pageSize-1].ID)
	}
}
