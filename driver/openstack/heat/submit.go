package heat

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/stoker-k8s/stoker/driver/openstack/session"
)

// Request is a stack to submit. Its documents reach Heat byte for byte.
type Request struct {
	// Name is ignored by Update.
	Name     string
	Template []byte
	// Files holds nested templates and get_file contents, under the names that refer to them.
	// Every reader of the project can fetch them.
	Files       map[string]string
	Environment []byte
	// EnvironmentFiles names entries of Files. Heat merges them in order, after Environment, and
	// lets their parameters override Parameters.
	EnvironmentFiles []string
	Parameters       map[string]string
	// ListParameters are parameters that are sent as JSON lists.
	ListParameters map[string][]string
	// Tags replace those of the stack: an Update without any removes them. None may contain a comma.
	Tags []string
	// Timeout is rounded up to minutes. Zero is the cloud's default, or in an update the stack's own.
	Timeout time.Duration
	// Rollback, if set, says whether Heat undoes a failed operation. New stacks default to no.
	Rollback *bool
	// ClearParameters names stored parameters that a Patch returns to their defaults.
	ClearParameters []string
}

type requestJSON struct {
	Name             string            `json:"stack_name,omitempty"`
	Template         string            `json:"template,omitempty"`
	Files            map[string]string `json:"files,omitempty"`
	Environment      string            `json:"environment,omitempty"`
	EnvironmentFiles []string          `json:"environment_files,omitempty"`
	Parameters       map[string]any    `json:"parameters,omitempty"`
	ClearParameters  []string          `json:"clear_parameters,omitempty"`
	Tags             string            `json:"tags,omitempty"`
	TimeoutMinutes   int               `json:"timeout_mins,omitempty"`
	DisableRollback  *bool             `json:"disable_rollback,omitempty"`
}

func (r Request) body() (requestJSON, error) {
	body := requestJSON{
		Name: r.Name, Template: string(r.Template), Files: r.Files, Environment: string(r.Environment),
		EnvironmentFiles: r.EnvironmentFiles, Parameters: map[string]any{}, Tags: strings.Join(r.Tags, ","),
		TimeoutMinutes: int(math.Ceil(r.Timeout.Minutes())), ClearParameters: r.ClearParameters,
	}
	for name, value := range r.Parameters {
		body.Parameters[name] = value
	}
	for name, values := range r.ListParameters {
		body.Parameters[name] = values
	}
	if r.Rollback != nil {
		body.DisableRollback = new(!*r.Rollback)
	}
	for _, tag := range r.Tags {
		if strings.Contains(tag, ",") {
			return body, fmt.Errorf("tag %q contains a comma, which Heat takes for a separator", tag)
		}
	}
	// The JSON encoder would silently replace bytes that are not UTF-8.
	for _, texts := range []map[string]string{{"the template": body.Template, "the environment": body.Environment}, r.Files, r.Parameters} {
		for name, text := range texts {
			if !utf8.ValidString(text) {
				return body, fmt.Errorf("%s is not UTF-8 text, and Heat takes nothing else; encode it as base64", name)
			}
		}
	}
	// Heat ignores the environment of a request that has environment files.
	if len(r.EnvironmentFiles) > 0 && body.Environment != "" {
		const name = "stoker-environment"
		body.Files = map[string]string{name: body.Environment}
		maps.Copy(body.Files, r.Files)
		body.Environment, body.EnvironmentFiles = "", append([]string{name}, r.EnvironmentFiles...)
	}
	return body, nil
}

// submit sends a request with a fresh token, since Heat works with that token until it is done.
func (c *Client) submit(ctx context.Context, method, address string, req Request, result any) error {
	body, err := req.body()
	if err != nil {
		return err
	}
	if err := c.session.Refresh(ctx); err != nil {
		return err
	}
	opts := &gophercloud.RequestOpts{JSONBody: body, JSONResponse: result, OkCodes: []int{http.StatusOK, http.StatusCreated, http.StatusAccepted}}
	_, err = c.service.Request(ctx, method, address, opts) //nolint:bodyclose // gophercloud closes it.
	var refusal *session.APIError
	if errors.As(err, &refusal) {
		refusal.Message = emptyParts.ReplaceAllString(refusal.Message, ": ")
	}
	return err
}

// Create submits a new stack and returns its id. The error is ErrExists if the name is taken, and
// ErrCannotDelegate if the credential cannot create stacks. After a transient error the stack may exist.
func (c *Client) Create(ctx context.Context, req Request) (string, error) {
	var answer struct{ Stack struct{ ID string } }
	if err := c.submit(ctx, http.MethodPost, c.url(nil, "stacks"), req, &answer); err != nil {
		return "", c.createError(req.Name, err)
	}
	return answer.Stack.ID, nil
}

func (c *Client) createError(name string, err error) error {
	switch {
	case gophercloud.ResponseCodeIs(err, http.StatusConflict):
		return fmt.Errorf("%s %w", named(name), ErrExists)
	case gophercloud.ResponseCodeIs(err, http.StatusInternalServerError) && c.session.UsesApplicationCredential():
		return fmt.Errorf("%w with an application credential: Heat needs a Keystone trust for each new stack, and Keystone refuses to make one from this kind of credential (Heat answered HTTP 500)\n"+
			"  sign in with password authentication, which works", ErrCannotDelegate)
	case gophercloud.ResponseCodeIs(err, http.StatusInternalServerError) && c.session.UsesTrust():
		return fmt.Errorf("%w with this trust: Heat needs a Keystone trust of its own for each new stack, and Keystone makes one only from a trust with allow_redelegation (Heat answered HTTP 500)\n"+
			"  use such a trust, or sign in with password authentication, which works", ErrCannotDelegate)
	}
	return fmt.Errorf("create %s: %w", named(name), err)
}

// Update replaces the stack's template, environment, parameters and tags. Heat does not refuse an
// update while another runs: it supersedes the first.
func (c *Client) Update(ctx context.Context, stack Stack, req Request) error {
	return c.update(ctx, http.MethodPut, stack, req)
}

// Patch is Update, except that whatever the request leaves out keeps its stored value.
func (c *Client) Patch(ctx context.Context, stack Stack, req Request) error {
	return c.update(ctx, http.MethodPatch, stack, req)
}

func (c *Client) update(ctx context.Context, method string, stack Stack, req Request) error {
	req.Name = ""
	if err := c.submit(ctx, method, c.stackURL(stack, nil), req, nil); err != nil {
		return fmt.Errorf("update %s: %w", named(stack.Name), err)
	}
	return nil
}

// Delete starts deleting the stack. One that is already gone is no error.
func (c *Client) Delete(ctx context.Context, stack Stack) error {
	if err := c.session.Refresh(ctx); err != nil {
		return err
	}
	_, err := c.service.Delete(ctx, c.stackURL(stack, nil), nil) //nolint:bodyclose // gophercloud closes it.
	if err != nil && !gophercloud.ResponseCodeIs(err, http.StatusNotFound) {
		return describe("delete", named(stack.Name), err)
	}
	return nil
}
