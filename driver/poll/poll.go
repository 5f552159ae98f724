// Package poll drives a long cloud operation by repeating a non-blocking step.
// It knows no particular cloud.
package poll

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"
)

// Event is one change of state in a stack.
type Event struct {
	ID   string
	Time time.Time
	// Resource is the path from the root stack, such as "workers/0/port". It is empty for the stack itself.
	Resource string
	// Status is ACTION_STATE, such as CREATE_IN_PROGRESS, UPDATE_COMPLETE or DELETE_FAILED.
	Status string
	Reason string
}

// Progress is what one step learned.
type Progress struct {
	Done   bool
	Status string
	// Note says what the operation is doing where events do not.
	Note string
	// Events are those that are new since the last step, oldest first.
	Events []Event
}

// Options tune Run. The zero value is usable.
type Options struct {
	// Report is called after each step, also after one that failed.
	Report func(Progress)
	// Deadline ends the wait. The step runs at least once. Zero means no deadline.
	Deadline time.Time
	// Delay gives the pause after that many steps in a row brought no news. The default grows from 1 s to 10 s.
	Delay func(quietPolls int) time.Duration
	// Patience is how long transient errors may go on without a good step. The default is five minutes.
	Patience time.Duration
}

const defaultPatience = 5 * time.Minute

// Run repeats step until it is done or fails. It drops events that it has reported before.
//
// A transient error is waited out. If that takes too long, or on an interrupt or the deadline,
// Run returns a *Stopped. Any other error of the step is returned as it is.
func Run(ctx context.Context, step func(context.Context) (Progress, error), opts Options) error {
	opts.fillDefaults()
	var (
		tracker      Tracker
		last         Progress
		failingSince time.Time
		quiet        int
	)
	stopped := func(cause error) error {
		return &Stopped{Cause: cause, Status: last.Status, Note: last.Note, Pending: tracker.Pending()}
	}
	for {
		progress, err := step(ctx)
		progress.Events = tracker.Add(progress.Events)
		if err != nil && progress.Status == "" {
			progress.Status = last.Status
		}
		quiet++
		if err == nil && (len(progress.Events) > 0 || progress.Status != last.Status || progress.Note != last.Note) {
			quiet = 0
		}

		switch {
		case err == nil:
			last, failingSince = progress, time.Time{}
			opts.Report(progress)
			if progress.Done {
				return nil
			}
		case ctx.Err() != nil:
			return stopped(ctx.Err())
		case IsTransient(err):
			if failingSince.IsZero() {
				failingSince = time.Now()
			} else if time.Since(failingSince) >= opts.Patience {
				return stopped(err)
			}
			progress.Done, progress.Note = false, "trying again: "+err.Error()
			opts.Report(progress)
		case errors.As(err, new(unwatchable)):
			return stopped(err)
		default:
			opts.Report(progress)
			return err
		}

		pause := opts.Delay(quiet)
		if !opts.Deadline.IsZero() {
			left := time.Until(opts.Deadline)
			if left <= 0 {
				return stopped(context.DeadlineExceeded)
			}
			pause = min(pause, left)
		}
		if err := Sleep(ctx, pause); err != nil {
			return stopped(err)
		}
	}
}

func (o *Options) fillDefaults() {
	if o.Report == nil {
		o.Report = func(Progress) {}
	}
	if o.Delay == nil {
		o.Delay = Backoff(time.Second, 10*time.Second)
	}
	if o.Patience == 0 {
		o.Patience = defaultPatience
	}
}

// Backoff returns delays that start near first and grow by half each time, never beyond limit.
// Each is cut by up to a fifth at random, so that many clients do not call in step.
func Backoff(first, limit time.Duration) func(attempt int) time.Duration {
	return func(attempt int) time.Duration {
		delay := first
		for ; attempt > 0 && delay < limit; attempt-- {
			delay += delay / 2
		}
		delay = min(delay, limit)
		return delay - rand.N(delay/5+1) //nolint:gosec // Jitter needs no secure source.
	}
}

// Sleep pauses for d, or returns the error of ctx if that ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}
