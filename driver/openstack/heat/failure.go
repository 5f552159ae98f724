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
	failure := &poll.Failure{}
	failure.Resource, failure.Reason = unwrap(reason)
	if timedOut.MatchString(failure.Reason) {
		return timeout(events, resources)
	}
	// The stack's reason names the culprit, though not always down to the innermost resource.
	if cause, ok := firstCause(events, failure.Resource); ok && cause.Resource != failure.Resource {
		failure.Resource = cause.Resource
		_, failure.Reason = unwrap(cause.Reason)
		if whole := find(resources, cause.Resource); failed(whole.Status) && !aborted.MatchString(whole.StatusReason) {
			_, failure.Reason = unwrap(whole.StatusReason)
		}
	}
	failure.Type = find(resources, failure.Resource).Type
	failure.Reason = cmp.Or(failure.Reason, stack.Status+", and Heat gives no reason")
	return failure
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
func timeout(events []poll.Event, resources []Resource) *poll.Failure {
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
		Type:     find(resources, pending[0].Resource).Type,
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
	aborted  = regexp.MustCompile(`\b[A-Z]+ (aborted|cancelled)\b`)

	failedPrefix = regexp.MustCompile(`^Resource [A-Z]+ failed: `)
	// "Exception: resources.a.resources[0].resources.b: ", where a property's path may follow.
	resourcePrefix = regexp.MustCompile(`^(?:[A-Za-z_]+: )?(resources[.\[][^\s:]+): `)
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
