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
