package heat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"golang.org/x/sync/errgroup"
)

// MaxDepth reaches every nested stack. Heat caps it at its own limit.
const MaxDepth = 10

// Resource is one resource of a stack or of a stack nested in it.
type Resource struct {
	Name string
	// Path leads from the stack that was asked for, such as "workers/0/port".
	Path                 string
	Type, PhysicalID     string
	Status, StatusReason string
	UpdatedAt            time.Time
}

type resourceJSON struct {
	Name         string    `json:"resource_name"`
	Type         string    `json:"resource_type"`
	PhysicalID   string    `json:"physical_resource_id"`
	Status       string    `json:"resource_status"`
	StatusReason string    `json:"resource_status_reason"`
	Updated      timestamp `json:"updated_time"`
	Links        links     `json:"links"`
}

func (c *Client) resource(raw resourceJSON, path string) Resource {
	return Resource{
		Name: raw.Name, Path: path, Type: raw.Type, PhysicalID: raw.PhysicalID,
		Status: raw.Status, StatusReason: c.session.Redact(raw.StatusReason), UpdatedAt: raw.Updated.Time,
	}
}

// Resources lists the stack's resources and those up to nestedDepth stacks below, sorted by path.
func (c *Client) Resources(ctx context.Context, stack Stack, nestedDepth int) ([]Resource, error) {
	var answer struct{ Resources []resourceJSON }
	query := url.Values{"nested_depth": {strconv.Itoa(nestedDepth)}}
	if _, err := c.get(ctx, named(stack.Name), c.stackURL(stack, query, "resources"), &answer); err != nil {
		return nil, err
	}
	// The physical id of a resource that is a nested stack is that stack's id.
	owners := map[string]resourceJSON{}
	for _, raw := range answer.Resources {
		if raw.PhysicalID != "" && raw.PhysicalID != stack.ID {
			owners[raw.PhysicalID] = raw
		}
	}
	resources := make([]Resource, len(answer.Resources))
	for i, raw := range answer.Resources {
		path, inner := raw.Name, raw
		for range nestedDepth {
			owner, ok := owners[inner.Links.stackID()]
			if !ok {
				break
			}
			path, inner = owner.Name+"/"+path, owner
		}
		resources[i] = c.resource(raw, path)
	}
	slices.SortStableFunc(resources, func(a, b Resource) int { return cmp.Compare(a.Path, b.Path) })
	return resources, nil
}

// Resource returns one resource of the stack itself.
func (c *Client) Resource(ctx context.Context, stack Stack, name string) (Resource, error) {
	var answer struct{ Resource resourceJSON }
	if _, err := c.get(ctx, namedResource(stack, name), c.stackURL(stack, nil, "resources", name), &answer); err != nil {
		return Resource{}, err
	}
	return c.resource(answer.Resource, name), nil
}

// ResourceMetadata returns a resource's metadata, which for a wait condition's handle is its signals.
func (c *Client) ResourceMetadata(ctx context.Context, stack Stack, name string) (map[string]any, error) {
	var answer struct{ Metadata map[string]any }
	_, err := c.get(ctx, namedResource(stack, name), c.stackURL(stack, nil, "resources", name, "metadata"), &answer)
	return answer.Metadata, err
}

func namedResource(stack Stack, name string) string {
	return fmt.Sprintf("resource %q of %s", name, named(stack.Name))
}

// ResourceTypes lists the types that this cloud offers to this user, sorted.
func (c *Client) ResourceTypes(ctx context.Context) ([]string, error) {
	var answer struct {
		Types []string `json:"resource_types"`
	}
	_, err := c.get(ctx, "the list of resource types", c.url(nil, "resource_types"), &answer)
	slices.Sort(answer.Types)
	return answer.Types, err
}

// ResourceTypeSchemas returns the schema of every type, by name.
func (c *Client) ResourceTypeSchemas(ctx context.Context) (map[string][]byte, error) {
	names, err := c.ResourceTypes(ctx)
	if err != nil {
		return nil, err
	}
	answers := make([][]byte, len(names))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for i, name := range names {
		group.Go(func() (err error) {
			answers[i], err = c.ResourceTypeSchema(ctx, name)
			// Heat lists some types that it then will not describe to this user.
			if errors.Is(err, ErrNotFound) || gophercloud.ResponseCodeIs(err, http.StatusForbidden) || gophercloud.ResponseCodeIs(err, http.StatusBadRequest) {
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	schemas := map[string][]byte{}
	for i, name := range names {
		if answers[i] != nil {
			schemas[name] = answers[i]
		}
	}
	return schemas, nil
}

// ResourceTypeSchema returns Heat's JSON description of a type: its properties, attributes and support status.
func (c *Client) ResourceTypeSchema(ctx context.Context, name string) ([]byte, error) {
	var answer json.RawMessage
	_, err := c.get(ctx, fmt.Sprintf("resource type %q", name), c.url(nil, "resource_types", name), &answer)
	return answer, err
}
