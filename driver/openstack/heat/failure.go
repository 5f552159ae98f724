package heat

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/stoker-k8s/stoker/driver/poll"
)

// Failure explains the failed latest operation of a stack as Get returned it. The error is a
// *poll.Failure, unless the cloud could not be read for the moment.
func (c *Client) Failure(ctx context.Context, stack Stack) error {
	events, err := c.Events(ctx, stack, "")
	var resources []Resource
	if err == nil {
		resources, err = c.Resources(ctx, stack, MaxDepth)
	}
	// After a lasting error, the stack's own reason is still better than none.
	if poll.IsTransient(err) || ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	}
	return explain(stack, LatestOperation(events), resources)
}

// explain works from events, because resources keep the failures of earlier operations and lose
// theirs in a rollback.
func explain(stack Stack, events []poll.Event, resources []Resource) *poll.Failure {
	reason := stack.StatusReason
	end := slices.IndexFunc(events, func(e poll.Event) bool { return e.Resource == "" && failed(e.Status) })
	if end >= 0 {
		if strings.HasPrefix(stack.Status, "ROLLBACK_") {
			reason = events[end].Reason
		}
		events = events[:end+1]
	}
	failure := locate(reason, events, resources)
	failure.Type = find(resources, failure.Resource).Type
	failure.Reason = cmp.Or(failure.Reason, "Heat gives no reason")
	if stack.Status == "ROLLBACK_FAILED" {
		path, message := unwrap(stack.StatusReason)
		failure.Reason += "\nthe rollback failed too: " + (&poll.Failure{Resource: path, Reason: message}).Error()
	}
	return failure
}

// locate follows the stack's reason down to the innermost resource.
func locate(reason string, events []poll.Event, resources []Resource) *poll.Failure {
	path, message := unwrap(reason)
	if timedOut.MatchString(message) {
		return timeout(events)
	}
	if cause, ok := firstCause(events, path); ok && cause.Resource != path {
		path = cause.Resource
		_, message = unwrap(cause.Reason)
	}
	// Only the resource has the message intact: events cut it, and each stack above respaces its colons.
	if own := find(resources, path); failed(own.Status) && !aborted.MatchString(own.StatusReason) {
		_, message = unwrap(own.StatusReason)
	}
	return &poll.Failure{Resource: path, Reason: message}
}

// firstCause returns the earliest lasting failure at or below a path that was not caused by another.
func firstCause(events []poll.Event, below string) (cause poll.Event, found bool) {
	last := map[string]string{}
	for _, event := range events {
		last[event.Resource] = event.ID
	}
	for _, event := range events {
		inside := below == "" || strings.HasPrefix(event.Resource+"/", below+"/")
		// Heat retries some resources, so a failure counts only if nothing followed it.
		if event.Resource != "" && inside && failed(event.Status) && last[event.Resource] == event.ID && !aborted.MatchString(event.Reason) {
			cause, found, below = event, true, event.Resource
		}
	}
	return cause, found
}

// timeout names what was in progress when time ran out.
func timeout(events []poll.Event) *poll.Failure {
	var tracker poll.Tracker
	tracker.Add(slices.DeleteFunc(slices.Clone(events), func(e poll.Event) bool {
		_, message := unwrap(e.Reason)
		return failed(e.Status) && (aborted.MatchString(e.Reason) || timedOut.MatchString(message))
	}))
	pending := tracker.Pending()
	if len(pending) == 0 {
		return &poll.Failure{Reason: "the stack timed out"}
	}
	return &poll.Failure{
		Resource: pending[0].Resource,
		Reason:   "the stack timed out while waiting for " + poll.Describe(pending, events[len(events)-1].Time),
	}
}

func find(resources []Resource, path string) Resource {
	if i := slices.IndexFunc(resources, func(r Resource) bool { return r.Path == path }); i >= 0 {
		return resources[i]
	}
	return Resource{}
}

func failed(status string) bool { return strings.HasSuffix(status, "_FAILED") }

var (
	timedOut = regexp.MustCompile(`(?i)^((create|update|delete|rollback|check|suspend|resume) )?timed out$`)
	aborted  = regexp.MustCompile(`\b(CREATE|UPDATE|DELETE|ROLLBACK|CHECK|SUSPEND|RESUME) (aborted|cancelled)\b`)

	failedPrefix = regexp.MustCompile(`^Resource [A-Z]+ failed: `)
	// "Exception: resources.a.resources[0].resources.b: ", where a property's path may follow.
	resourcePrefix = regexp.MustCompile(`^(?:[A-Za-z_]+: )?(resources[.\[][^:\n]+): `)
	pathSeparator  = regexp.MustCompile(`\]?(?:^|\.)resources[.\[]`)
	requestIDs     = regexp.MustCompile(`\s*(Neutron server returns request_ids: \[[^\]]*\]|\(Request-ID: [^)]*\))`)
	emptyParts     = regexp.MustCompile(`: (: )+`)
)

// unwrap splits a status reason into the path of the resource and the message of the service.
func unwrap(reason string) (path, message string) {
	message = reason
	for {
		message = failedPrefix.ReplaceAllString(message, "")
		match := resourcePrefix.FindStringSubmatch(message)
		if match == nil {
			break
		}
		message = message[len(match[0]):]
		where, property, isProperty := strings.Cut(match[1], ".properties")
		path += strings.TrimSuffix(pathSeparator.ReplaceAllString(where, "/"), "]")
		if isProperty {
			message = "properties" + property + ": " + message
		}
	}
	message = emptyParts.ReplaceAllString(requestIDs.ReplaceAllString(message, ""), ": ")
	return strings.TrimPrefix(path, "/"), strings.TrimSpace(message)
}
