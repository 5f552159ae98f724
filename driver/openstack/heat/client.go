// Package heat submits stacks to OpenStack Heat and reads their state, events and failures.
package heat

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/stoker-k8s/stoker/driver/openstack/session"
)

var (
	// ErrNotFound means that there is no such stack, resource or resource type.
	ErrNotFound = errors.New("not found")
	// ErrExists means that the project already has a stack of that name.
	ErrExists = errors.New("already exists")
	// ErrCannotDelegate means that Heat cannot make its trust from the caller's kind of credential.
	ErrCannotDelegate = errors.New("cannot create a stack")
)

// Client calls one cloud's Heat. It is safe for concurrent use.
type Client struct {
	session *session.Session
	service *gophercloud.ServiceClient
	// paths holds the resource path of each nested stack seen so far, by stack id.
	paths sync.Map
}

// New returns a client without calling the cloud.
func New(s *session.Session) (*Client, error) {
	service, err := s.Client("orchestration")
	if err != nil {
		return nil, err
	}
	// Behind a proxy, Heat often redirects to a host or scheme that callers cannot use.
	service.HTTPClient.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{session: s, service: service}, nil
}

func (c *Client) url(query url.Values, parts ...string) string {
	escaped := make([]string, len(parts))
	for i, part := range parts {
		escaped[i] = url.PathEscape(part)
	}
	address := c.service.ServiceURL(escaped...)
	if len(query) > 0 {
		address += "?" + query.Encode()
	}
	return address
}

func (c *Client) stackURL(stack Stack, query url.Values, parts ...string) string {
	return c.url(query, append([]string{"stacks", stack.Name, stack.ID}, parts...)...)
}

// get decodes an answer into result and returns the server's time. what names the thing, for errors.
func (c *Client) get(ctx context.Context, what, address string, result any) (time.Time, error) {
	resp, err := c.service.Get(ctx, address, result, nil) //nolint:bodyclose // gophercloud closes it.
	if err != nil {
		return time.Time{}, describe("read", what, err)
	}
	if date, err := http.ParseTime(resp.Header.Get("Date")); err == nil {
		return date, nil
	}
	return time.Now().UTC(), nil
}

func describe(verb, what string, err error) error {
	if gophercloud.ResponseCodeIs(err, http.StatusNotFound) {
		return fmt.Errorf("%s %w", what, ErrNotFound)
	}
	return fmt.Errorf("%s %s: %w", verb, what, err)
}

func named(stack string) string { return fmt.Sprintf("stack %q", stack) }

// timestamp is a time as Heat writes it: in UTC, and in old releases without saying so.
type timestamp struct{ time.Time }

func (t *timestamp) UnmarshalJSON(data []byte) (err error) {
	if text := strings.Trim(string(data), `"`); text != "null" && text != "" {
		if t.Time, err = time.Parse(time.RFC3339, text); err != nil {
			t.Time, err = time.Parse(time.RFC3339, text+"Z")
		}
	}
	return err
}

type links []struct {
	Rel  string `json:"rel"`
	Href string `json:"href"`
}

// stackID returns the id in the link to the stack that holds an event or a resource.
func (l links) stackID() string {
	for _, link := range l {
		if link.Rel == "stack" {
			return link.Href[strings.LastIndex(link.Href, "/")+1:]
		}
	}
	return ""
}
