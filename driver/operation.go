package driver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/stoker-k8s/stoker/driver/poll"
)

// graceTime lets the cloud's own timeout, which names the cause, come before the watcher's.
const graceTime = 5 * time.Minute

// Operation is a checked change to one cluster. Nothing happens until Advance or Step is called.
type Operation struct {
	Plan Plan
	// Resumed is set when the cloud had the change already, from an earlier run of the same command.
	Resumed bool

	backend Backend
	// submit makes the change and returns the cluster that has it. It is nil once that has worked.
	submit  func(context.Context) (*Record, error)
	record  *Record
	timeout time.Duration

	// These spare calls and repeated output. An Operation without them comes to the same end.
	accepted  bool
	lastEvent string
	warnings  []string
}

// Accepted reports whether the cloud now carries the operation through with no further step.
func (o *Operation) Accepted() bool { return o.accepted }

// Timeout is how long the operation is worth watching.
func (o *Operation) Timeout() time.Duration { return o.timeout + graceTime }

// Record is the cluster as of the last step. It is nil while there is no stack.
func (o *Operation) Record() *Record { return o.record }

// TakeWarnings returns the warnings that have come up since the last call.
func (o *Operation) TakeWarnings() []string {
	warnings := o.warnings
	o.warnings = nil
	return warnings
}

// Advance reads the cloud, does what is due and returns without waiting. The note says
// what it could not do yet. After a transient error, call it again.
func (o *Operation) Advance(ctx context.Context) (note string, err error) {
	if o.submit != nil {
		record, err := o.submit(ctx)
		if errors.Is(err, ErrLeaseHeld) {
			return err.Error(), nil
		}
		if err != nil {
			return "", err
		}
		o.submit, o.record = nil, record
	}
	if o.record == nil { // A delete that found only leftovers.
		o.accepted = true
		return "", nil
	}

	record, err := o.backend.Reload(ctx, o.record)
	if err != nil {
		return "", poll.Unwatchable(err)
	}
	if err := o.checkStillOurs(record); err != nil {
		return "", err
	}
	o.record = record
	if o.Plan.Operation == deleteOperation && !record.Status.Deleting() {
		return "waiting for the cloud to begin the delete", nil
	}
	if err := o.doDueWork(ctx); err != nil {
		return "", poll.Unwatchable(err)
	}
	return "", nil
}

// Step is Advance with a report, for poll.Run. A failed operation gives a *poll.Failure.
func (o *Operation) Step(ctx context.Context) (poll.Progress, error) {
	note, err := o.Advance(ctx)
	switch {
	case err != nil || note != "":
		return poll.Progress{Note: note}, err
	case o.record == nil:
		return poll.Progress{Done: true, Status: string(DeleteComplete)}, nil
	}
	return o.progress(ctx)
}

// checkStillOurs keeps another command's result from being reported as this one's.
func (o *Operation) checkStillOurs(now *Record) error {
	switch {
	case o.Plan.Operation == deleteOperation:
		return nil
	case now.Status.Deleting():
		return fmt.Errorf("cluster %s is being deleted by another command", now.Spec.Name)
	case now.Spec.Operation.Generation != o.record.Spec.Operation.Generation:
		return fmt.Errorf("another change to cluster %s came before the result of this one was read; "+
			"`stoker cluster events %[1]s` shows both", now.Spec.Name)
	}
	return nil
}

// doDueWork does the work that the cluster's present state calls for. Each part can be repeated.
func (o *Operation) doDueWork(ctx context.Context) error {
	r := o.record
	if !o.accepted && !r.Status.Failed() && !r.Status.Deleting() {
		handedOver, err := o.backend.HandOverKeys(ctx, r)
		if err != nil || r.Status.InProgress() {
			o.accepted = handedOver
			return err
		}
	}
	if o.accepted && r.Status.InProgress() {
		return nil
	}
	if _, err := o.backend.Tidy(ctx, r.Spec.Name); err != nil {
		if errors.Is(err, ErrLeaseHeld) { // Asking again ends when the other command has.
			err = poll.Transient(err)
		}
		if mayHaveArrived(err) || r.Status.Deleting() {
			return err
		}
		o.warnings = append(o.warnings, fmt.Sprintf("could not clean up after the operation: %v", err))
	}
	if !r.Status.Failed() && !r.Status.Deleting() {
		warnings, err := o.backend.Finish(ctx, r)
		if err != nil {
			return err
		}
		o.warnings = append(o.warnings, warnings...)
	}
	o.accepted = true
	return nil
}

func (o *Operation) progress(ctx context.Context) (poll.Progress, error) {
	r := o.record
	progress := poll.Progress{Status: string(r.Status), Done: !r.Status.InProgress()}
	events, err := o.backend.Events(ctx, r, o.lastEvent)
	if err != nil && r.Status != DeleteComplete { // A stack that is gone may have no events to give.
		return poll.Progress{}, poll.Unwatchable(err)
	}
	for _, event := range events {
		o.lastEvent = event.ID
		if !event.Time.Before(r.UpdatedAt) {
			progress.Events = append(progress.Events, event)
		}
	}
	if r.Status.Failed() {
		return progress, o.backend.Failure(ctx, r)
	}
	return progress, nil
}

// Resume returns the cluster's latest operation, running or ended, for whoever wants to see it through.
func (d *Driver) Resume(ctx context.Context, name string) (*Operation, error) {
	record, err := d.backend.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	return d.resume(record), nil
}

func (d *Driver) resume(r *Record) *Operation {
	kind := string(r.Spec.Operation.Kind)
	if r.Status.Deleting() {
		kind = deleteOperation
	}
	return &Operation{Plan: emptyPlan(kind, r.Spec.Name), Resumed: true, backend: d.backend, record: r, timeout: timeoutOf(r.Spec)}
}
