package driver

import (
	"cmp"
	"context"
	"errors"
	"time"
)

// leftoversTimeout bounds a delete that has no spec to take a timeout from.
const leftoversTimeout = 10 * time.Minute

// Delete returns the operation that removes a cluster, in whatever state it is. It takes no
// lease: the cloud refuses updates to a stack that is being deleted, and cancels a running one.
func (d *Driver) Delete(ctx context.Context, name string) (*Operation, error) {
	record, err := d.backend.Find(ctx, name)
	if errors.Is(err, ErrNotFound) {
		return d.deleteLeftovers(name), nil
	}
	if err != nil {
		return nil, err
	}
	if record.Status == DeleteInProgress {
		return d.resume(record), nil
	}
	submit := func(ctx context.Context) (*Record, error) { return record, d.backend.Delete(ctx, record) }
	return &Operation{Plan: planDelete(record.Spec), backend: d.backend, submit: submit, timeout: timeoutOf(record.Spec)}, nil
}

// deleteLeftovers ends a delete that was cut off after the stack went, or a create that was cut off before it came.
func (d *Driver) deleteLeftovers(name string) *Operation {
	submit := func(ctx context.Context) (*Record, error) {
		record, notFound := d.backend.Find(ctx, name)
		if notFound == nil { // The create's request has arrived after all.
			return record, d.backend.Delete(ctx, record)
		}
		if !errors.Is(notFound, ErrNotFound) {
			return nil, notFound
		}
		deleted, err := d.backend.JustDeleted(ctx, name)
		if err != nil {
			return nil, err
		}
		found, err := d.backend.Tidy(ctx, cmp.Or(deleted, name))
		switch {
		case deleted != "" || found || errors.Is(err, ErrLeaseHeld):
			return nil, err
		default:
			return nil, errors.Join(notFound, err)
		}
	}
	return &Operation{Plan: emptyPlan(deleteOperation, name), Resumed: true, backend: d.backend, submit: submit, timeout: leftoversTimeout}
}
