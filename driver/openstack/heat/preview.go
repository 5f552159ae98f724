package heat

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
)

// Change is what a submit would do to one resource.
type Change struct {
	// Action is "added", "updated", "replaced", "deleted" or "unchanged".
	Action string
	// Resource is the name, after that of the resource above it if it is in a nested stack.
	Resource, Type string
}

type previewJSON struct {
	Name   string `json:"resource_name"`
	Type   string `json:"resource_type"`
	Parent string `json:"parent_resource"`
}

func (p previewJSON) change(action string) Change {
	if p.Parent != "" {
		p.Name = p.Parent + "/" + p.Name
	}
	return Change{Action: action, Resource: p.Name, Type: p.Type}
}

// previewTree is a resource, or for a nested stack a list of trees.
type previewTree []previewJSON

func (t *previewTree) UnmarshalJSON(data []byte) error {
	var nested []previewTree
	if json.Unmarshal(data, &nested) == nil {
		*t = slices.Concat(nested...)
		return nil
	}
	*t = make(previewTree, 1)
	return json.Unmarshal(data, &(*t)[0])
}

// PreviewCreate has Heat check a request as Create would, and returns the resources that it would make.
func (c *Client) PreviewCreate(ctx context.Context, req Request) ([]Change, error) {
	var answer struct {
		Stack struct{ Resources previewTree }
	}
	if err := c.submit(ctx, http.MethodPost, c.url(nil, "stacks", "preview"), req, &answer); err != nil {
		return nil, c.createError(req.Name, err)
	}
	return changes(map[string]previewTree{"added": answer.Stack.Resources}), nil
}

// PreviewUpdate returns what Update would do, or with patch what Patch would.
func (c *Client) PreviewUpdate(ctx context.Context, stack Stack, req Request, patch bool) ([]Change, error) {
	method := http.MethodPut
	if patch {
		method = http.MethodPatch
	}
	req.Name = ""
	var answer struct {
		Changes map[string]previewTree `json:"resource_changes"`
	}
	if err := c.submit(ctx, method, c.stackURL(stack, url.Values{"show_nested": {"true"}}, "preview"), req, &answer); err != nil {
		return nil, fmt.Errorf("update %s: %w", named(stack.Name), err)
	}
	return changes(answer.Changes), nil
}

func changes(byAction map[string]previewTree) []Change {
	var all []Change
	for action, resources := range byAction {
		for _, resource := range resources {
			all = append(all, resource.change(action))
		}
	}
	slices.SortFunc(all, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Action, b.Action), cmp.Compare(a.Resource, b.Resource))
	})
	return all
}
