package heat

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/stoker-k8s/stoker/driver/poll"
)

type eventJSON struct {
	ID         string    `json:"id"`
	Time       timestamp `json:"event_time"`
	Name       string    `json:"resource_name"`
	PhysicalID string    `json:"physical_resource_id"`
	Status     string    `json:"resource_status"`
	Reason     string    `json:"resource_status_reason"`
	Links      links     `json:"links"`
}

// Events returns the events of the stack and its nested stacks, oldest first: all of them, or those
// after the event afterID. If Heat has pruned that event, it starts from the beginning again.
// A nested stack's events last only as long as it does, and Heat cuts each reason at 255 characters.
func (c *Client) Events(ctx context.Context, stack Stack, afterID string) ([]poll.Event, error) {
	raws, err := c.eventPages(ctx, stack, afterID, MaxDepth)
	// Heat finds nested events through resources, so it finds none at all for a stack without any.
	if err == nil && len(raws) == 0 && (afterID == "" || (stack.Status != "" && !stack.InProgress())) {
		raws, err = c.eventPages(ctx, stack, afterID, 0)
	}
	if err != nil {
		return nil, err
	}
	if err := c.learnPaths(ctx, stack, raws); err != nil {
		return nil, err
	}
	var events []poll.Event
	for _, raw := range raws {
		event := poll.Event{ID: raw.ID, Time: raw.Time.Time, Resource: raw.Name, Status: raw.Status, Reason: c.session.Redact(raw.Reason)}
		holder := raw.Links.stackID()
		switch {
		case raw.PhysicalID == holder && holder == stack.ID:
			event.Resource = ""
		case raw.PhysicalID == holder:
			continue // The resource that owns this nested stack reports the same.
		case holder != stack.ID:
			event.Resource = cmp.Or(c.pathOf(holder), "...") + "/" + raw.Name
		}
		events = append(events, event)
	}
	return events, nil
}

func (c *Client) eventPages(ctx context.Context, stack Stack, afterID string, depth int) ([]eventJSON, error) {
	query := url.Values{"sort_dir": {"asc"}, "limit": {strconv.Itoa(pageSize)}, "nested_depth": {strconv.Itoa(depth)}}
	var events []eventJSON
	for {
		if afterID != "" {
			query.Set("marker", afterID)
		}
		var page struct{ Events []eventJSON }
		if _, err := c.get(ctx, named(stack.Name), c.stackURL(stack, query, "events"), &page); err != nil {
			return nil, err
		}
		events = append(events, page.Events...)
		if len(page.Events) < pageSize {
			return events, nil
		}
		afterID = page.Events[len(page.Events)-1].ID
	}
}

// learnPaths finds out which resource owns each nested stack that events mention. The owner's
// events mostly say so; listing resources, which is slow, is for a stack that is still being made.
func (c *Client) learnPaths(ctx context.Context, stack Stack, events []eventJSON) error {
	unknown := func(event eventJSON) bool {
		holder := event.Links.stackID()
		return c.pathOf(holder) == "" && holder != stack.ID && holder != event.PhysicalID
	}
	for _, event := range events {
		if holder := event.Links.stackID(); event.PhysicalID != "" && event.PhysicalID != holder && !unknown(event) {
			c.paths.Store(event.PhysicalID, path.Join(c.pathOf(holder), event.Name))
		}
	}
	if !slices.ContainsFunc(events, unknown) {
		return nil
	}
	resources, err := c.Resources(ctx, stack, MaxDepth)
	for _, resource := range resources {
		if resource.PhysicalID != "" {
			c.paths.Store(resource.PhysicalID, resource.Path)
		}
	}
	return err
}

func (c *Client) pathOf(stackID string) string {
	stored, _ := c.paths.Load(stackID)
	text, _ := stored.(string)
	return text
}

// LatestOperation drops the events that came before the stack's latest create, update or delete
// began. A rollback belongs to the operation that it undoes.
func LatestOperation(events []poll.Event) []poll.Event {
	for i, event := range slices.Backward(events) {
		if event.Resource == "" && strings.HasSuffix(event.Status, "_IN_PROGRESS") && event.Status != "ROLLBACK_IN_PROGRESS" {
			return events[i:]
		}
	}
	return events
}
