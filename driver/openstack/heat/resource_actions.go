package heat

import (
	"context"
	"net/http"

	"github.com/gophercloud/gophercloud/v2"
)

// Signal sends data to a resource of the stack itself, such as a wait condition's handle.
func (c *Client) Signal(ctx context.Context, stack Stack, name string, data any) error {
	options := &gophercloud.RequestOpts{OkCodes: []int{http.StatusOK}}
	if _, err := c.service.Post(ctx, c.stackURL(stack, nil, "resources", name, "signal"), data, nil, options); err != nil { //nolint:bodyclose // gophercloud closes it.
		return describe("signal", namedResource(stack, name), err)
	}
	return nil
}

// ResourceAttribute resolves one attribute of a resource of the stack itself. It is nil while the resource has none.
func (c *Client) ResourceAttribute(ctx context.Context, stack Stack, name, attribute string) (any, error) {
	var answer struct {
		Resource struct{ Attributes map[string]any }
	}
	_, err := c.get(ctx, namedResource(stack, name), c.stackURL(stack, nil, "resources", name), &answer)
	return answer.Resource.Attributes[attribute], err
}

// MarkHealthy clears a resource's failed state, so that the next update changes it in place.
// Heat takes back only the failure of a check, so the resource is first marked as failing one.
func (c *Client) MarkHealthy(ctx context.Context, stack Stack, name string) error {
	for _, unhealthy := range []bool{true, false} {
		options := &gophercloud.RequestOpts{OkCodes: []int{http.StatusOK}}
		body := map[string]bool{"mark_unhealthy": unhealthy}
		if _, err := c.service.Patch(ctx, c.stackURL(stack, nil, "resources", name), body, nil, options); err != nil { //nolint:bodyclose // gophercloud closes it.
			return describe("mark as healthy", namedResource(stack, name), err)
		}
	}
	return nil
}
