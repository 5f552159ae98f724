package poll

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
)

// Pending is a resource that the cloud is working on.
type Pending struct {
	Resource, Status string
	Since            time.Time
}

// Tracker folds events into the present state of each resource. The zero value is ready.
type Tracker struct {
	seen   map[string]bool
	latest map[string]Event
}

// Add records events and returns those that it has not seen before.
func (t *Tracker) Add(events []Event) []Event {
	if t.seen == nil {
		t.seen, t.latest = map[string]bool{}, map[string]Event{}
	}
	var fresh []Event
	for _, event := range events {
		if event.ID != "" && t.seen[event.ID] {
			continue
		}
		t.seen[event.ID] = true
		fresh = append(fresh, event)
		// A signal is reported as an event of the resource, but does not end its action.
		if event.Resource == "" || strings.HasPrefix(event.Status, "SIGNAL_") {
			continue
		}
		if now := time.Now(); event.Time.IsZero() || event.Time.After(now) {
			event.Time = now
		}
		if before := t.latest[event.Resource]; before.Status == event.Status {
			event.Time = before.Time
		}
		t.latest[event.Resource] = event
		if strings.HasSuffix(event.Status, "_COMPLETE") {
			t.completeChildren(event)
		}
	}
	return fresh
}

// completeChildren makes up for the last events of a nested stack, which vanish when it is deleted.
func (t *Tracker) completeChildren(parent Event) {
	for resource, event := range t.latest {
		if strings.HasPrefix(resource, parent.Resource+"/") && inProgress(event) {
			event.Status = parent.Status
			t.latest[resource] = event
		}
	}
}

// Completed counts the resources whose last action succeeded.
func (t *Tracker) Completed() int {
	count := 0
	for _, event := range t.latest {
		if strings.HasSuffix(event.Status, "_COMPLETE") {
			count++
		}
	}
	return count
}

// Pending lists the resources in progress, longest first. It leaves out a nested stack that only
// waits for what is in it.
func (t *Tracker) Pending() []Pending {
	parents := map[string]bool{}
	for resource, event := range t.latest {
		if inProgress(event) {
			for parent := path.Dir(resource); len(parent) < len(resource); resource, parent = parent, path.Dir(parent) {
				parents[parent] = true
			}
		}
	}
	var pending []Pending
	for resource, event := range t.latest {
		if inProgress(event) && !parents[resource] {
			pending = append(pending, Pending{Resource: resource, Status: event.Status, Since: event.Time})
		}
	}
	slices.SortFunc(pending, func(a, b Pending) int {
		return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.Resource, b.Resource))
	})
	return pending
}

func inProgress(event Event) bool { return strings.HasSuffix(event.Status, "_IN_PROGRESS") }

// Describe names the first few pending resources and how long each has taken: "a (2m5s), b (4s) and 3 more".
func Describe(pending []Pending, now time.Time) string {
	const most = 5
	var names []string
	for _, p := range pending[:min(len(pending), most)] {
		names = append(names, fmt.Sprintf("%s (%s)", p.Resource, max(0, now.Sub(p.Since)).Round(time.Second)))
	}
	text := strings.Join(names, ", ")
	if len(pending) > most {
		text += fmt.Sprintf(" and %d more", len(pending)-most)
	}
	return text
}
