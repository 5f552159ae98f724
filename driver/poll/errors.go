package poll

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Failure says why an operation failed in the cloud.
type Failure struct {
	// Resource is the path of the innermost resource that failed. It is empty if the stack failed as a whole.
	Resource string
	Type     string
	Reason   string
}

func (f *Failure) Error() string {
	switch {
	case f.Resource == "":
		return f.Reason
	case f.Type == "":
		return fmt.Sprintf("%s: %s", f.Resource, f.Reason)
	default:
		return fmt.Sprintf("%s (%s): %s", f.Resource, f.Type, f.Reason)
	}
}

// Stopped means that watching ended before the operation did. The stack has not failed and may
// still be running; the caller adds how to resume.
type Stopped struct {
	// Cause is context.Canceled, context.DeadlineExceeded, or what kept the cloud from being read.
	Cause error
	// Status and Note are those of the last good step.
	Status, Note string
	Pending      []Pending
}

func (s *Stopped) Error() string {
	var text string
	//nolint:errorlint // A request's own timeout wraps the same value and is not the deadline.
	switch s.Cause {
	case context.Canceled:
		text = "interrupted"
	case context.DeadlineExceeded:
		text = "stopped waiting at the deadline"
	default:
		text = "could not go on watching: " + s.Cause.Error()
	}
	text += "\n  the stack may still be running"
	if s.Status != "" {
		text += "; it was last seen as " + s.Status
	}
	if len(s.Pending) > 0 {
		text += "\n  pending: " + Describe(s.Pending, time.Now())
	} else if s.Note != "" {
		text += "\n  " + s.Note
	}
	return text
}

func (s *Stopped) Unwrap() error { return s.Cause }

type transient struct{ error }

func (t transient) Unwrap() error { return t.error }

// Transient marks err as one that may pass, so that Run tries the step again.
func Transient(err error) error {
	if err == nil {
		return nil
	}
	return transient{err}
}

// IsTransient reports whether err carries the mark of Transient.
func IsTransient(err error) bool {
	return errors.As(err, new(transient))
}

type unwatchable struct{ error }

func (u unwatchable) Unwrap() error { return u.error }

// Unwatchable marks err as one that keeps the cloud from being read and says nothing about the
// operation, such as a refused sign-in. Unless it is also transient, Run returns a *Stopped at once.
func Unwatchable(err error) error {
	if err == nil {
		return nil
	}
	return unwatchable{err}
}
