package driver

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/stoker-k8s/stoker/driver/pki"
	"github.com/stoker-k8s/stoker/templates/spec"
)

// ErrBusy means that the cluster's running operation has to end first.
var ErrBusy = errors.New("one change at a time")

// Update returns the operation that applies change to a cluster. If the cluster has
// the change already, the operation is the latest one, resumed, and submits nothing.
func (d *Driver) Update(ctx context.Context, name string, change spec.Change) (*Operation, error) {
	current, err := d.backend.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	base, err := d.updateBase(ctx, current)
	if err != nil {
		return nil, err
	}
	next, warnings, err := base.Apply(change)
	switch {
	case err != nil:
		return nil, err
	case next == nil && !current.Status.Failed():
		operation := d.resume(current)
		operation.Plan.Operation, operation.warnings = string(spec.Update), warnings
		return operation, nil
	case current.Status.InProgress():
		return nil, busy(current)
	case next == nil: // The spec holds the change, but the cloud does not: try again.
		next = base
		next.Operation = spec.Operation{Kind: spec.Update, Generation: base.Operation.Generation + 1}
	}

	next.Operation.StartedAt = now()
	more, err := d.check(ctx, next)
	if err != nil {
		return nil, err
	}
	var keys *pki.Bundle
	if len(bootingNodes(next)) > 0 || next.Cloud.KeysInStack {
		if keys, err = d.backend.Keys(ctx, current); err != nil {
			return nil, err
		}
	}
	return &Operation{
		Plan:     planChange(current.Spec, next),
		backend:  d.backend,
		submit:   func(ctx context.Context) (*Record, error) { return d.submitUpdate(ctx, current, next, keys) },
		timeout:  timeoutOf(next),
		warnings: append(warnings, more...),
	}, nil
}

// updateBase is the spec that an update starts from. After a failed update it lacks the nodes
// that never came up: their credentials have run out, so they come back under new serials or not at all.
func (d *Driver) updateBase(ctx context.Context, r *Record) (*spec.Cluster, error) {
	switch {
	case r.Status.Deleting():
		return nil, fmt.Errorf("cluster %s is %s and can only be deleted", r.Spec.Name, r.Status)
	case r.Status == CreateFailed:
		return nil, fmt.Errorf("cluster %s was never built (%s); delete it and create it again", r.Spec.Name, r.Status)
	}
	base, err := r.Spec.Clone()
	// A failure on top of a create's spec is that of an update made by hand, and says nothing of the nodes.
	if err != nil || r.Status != UpdateFailed || base.Operation.Kind == spec.Create {
		return base, err
	}
	unfinished, err := d.backend.Unfinished(ctx, r)
	if err != nil {
		return nil, err
	}
	for i := range base.NodeGroups {
		group := &base.NodeGroups[i]
		group.Nodes = slices.DeleteFunc(group.Nodes, func(n spec.Node) bool {
			return slices.Contains(unfinished, base.NodeName(group, n))
		})
	}
	return base, nil
}

func (d *Driver) submitUpdate(ctx context.Context, planned *Record, next *spec.Cluster, keys *pki.Bundle) (*Record, error) {
	overtaken := fmt.Errorf("cluster %s was changed by another command meanwhile; run this one again: %w", next.Name, ErrBusy)
	return d.underLease(ctx, next.Name, func(ctx context.Context) (*Record, error) {
		current, err := d.backend.Reload(ctx, planned)
		switch {
		case err != nil:
			return nil, err
		case holds(current, next):
			return current, nil // It arrived, though the answer was lost.
		case current.Status.InProgress() || current.Status.Deleting():
			return nil, busy(current)
		case current.Spec.Operation.Generation != planned.Spec.Operation.Generation:
			return nil, overtaken
		}
		submitted, err := d.submit(ctx, next, current, keys)
		if err == nil && !holds(submitted, next) { // Heat accepts an update that loses a race, and drops it.
			return nil, overtaken
		}
		return submitted, err
	})
}

func busy(r *Record) error {
	return fmt.Errorf("cluster %s is %s; run `stoker cluster wait %[1]s`, then try again: %[3]w", r.Spec.Name, r.Status, ErrBusy)
}
