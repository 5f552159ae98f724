package driver

import (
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
		return d.deleteLeftovers(name, err), nil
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
func (d *Driver) deleteLeftovers(name string, notFound error) *Operation {
	submit := func(ctx context.Context) (*Record, error) {
		found, err := d.backend.Tidy(ctx, name)
		if err != nil || found {
			return nil, err
		}
		if found, err = d.backend.JustDeleted(ctx, name); err != nil || found {
			return nil, err
		}
		return nil, notFound
	}
	return &Operation{Plan: emptyPlan(deleteOperation, name), Resumed: true, backend: d.backend, submit: submit, timeout: leftoversTimeout}
}
