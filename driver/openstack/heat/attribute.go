package heat

import "context"

// ResourceAttribute resolves one attribute of a resource of the stack itself. It is nil while the resource has none.
func (c *Client) ResourceAttribute(ctx context.Context, stack Stack, name, attribute string) (any, error) {
	var answer struct {
		Resource struct{ Attributes map[string]any }
	}
	_, err := c.get(ctx, namedResource(stack, name), c.stackURL(stack, nil, "resources", name), &answer)
	return answer.Resource.Attributes[attribute], err
}
