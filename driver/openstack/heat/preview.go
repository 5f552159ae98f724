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
	"strings"
)

// Change is what a submit would do to one resource.
type Change struct {
	// Action is "added", "updated", "replaced", "deleted" or "unchanged".
	Action string
	// Resource is a path, as in events.
	Resource, Type string
}

type previewJSON struct {
	Name      string `json:"resource_name"`
	Type      string `json:"resource_type"`
	Parent    string `json:"parent_resource"`
	StackName string `json:"stack_name"`
	Identity  struct {
		StackID string `json:"stack_id"`
	} `json:"resource_identity"`
}

// path places a resource. owners holds the paths of the nested stacks that exist, by id.
func (p previewJSON) path(root string, owners map[string]string) string {
	if owner, ok := owners[p.Identity.StackID]; ok {
		return owner + "/" + p.Name
	}
	// A nested stack that does not exist yet is named by the resources above it, joined with dashes.
	above := strings.TrimPrefix(strings.TrimSuffix(p.StackName, "-"+p.Parent), root)
	return path.Join(strings.TrimPrefix(above, "-"), p.Parent, p.Name)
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
	return changes(map[string]previewTree{"added": answer.Stack.Resources}, req.Name, nil), nil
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
	resources, err := c.Resources(ctx, stack, MaxDepth)
	if err != nil {
		return nil, err
	}
	owners := map[string]string{}
	for _, resource := range resources {
		if resource.PhysicalID != "" && resource.PhysicalID != stack.ID {
			owners[resource.PhysicalID] = resource.Path
		}
	}
	return changes(answer.Changes, stack.Name, owners), nil
}

func changes(byAction map[string]previewTree, root string, owners map[string]string) []Change {
	var all []Change
	for action, resources := range byAction {
		for _, resource := range resources {
			all = append(all, Change{Action: action, Resource: resource.path(root, owners), Type: resource.Type})
		}
	}
	slices.SortFunc(all, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Action, b.Action), cmp.Compare(a.Resource, b.Resource))
	})
	return all
}
