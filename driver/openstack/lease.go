package openstack

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/stoker-k8s/stoker/driver"
	"github.com/stoker-k8s/stoker/driver/internal/process"
	"github.com/stoker-k8s/stoker/driver/openstack/heat"
)

// A lease is an empty stack of a fixed name: Heat lets only one of several creates of a name through.
const (
	leaseSuffix   = ".stoker-lease"
	leaseTemplate = `{"heat_template_version": "queens", "description": "Held by a stoker command while it submits a change. It expires by itself."}`
	leaseTag      = "stoker-lease"
	processTag    = "stoker-process="
	attemptTag    = "stoker-attempt="
)

type leaseState int

const (
	leaseFree leaseState = iota
	leaseHeld
	leaseCleared
)

// Lease takes the cluster's lease, or fails with driver.ErrLeaseHeld.
func (b *Backend) Lease(ctx context.Context, name string) (func(context.Context) error, error) {
	attempt := uuid.NewString()
	request := heat.Request{
		Name: name + leaseSuffix, Template: []byte(leaseTemplate),
		Tags: []string{leaseTag, processTag + process.Self(), attemptTag + attempt},
	}
	id, err := b.heat.Create(ctx, request)
	if errors.Is(err, heat.ErrExists) {
		if _, err := b.clearLease(ctx, name); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("%w, or was cut off; its lease lasts at most %s", driver.ErrLeaseHeld, driver.LeaseTime)
	}
	if err != nil {
		b.abandonedLeases.Store(attempt, true) // Heat may have made it, though the answer was lost.
		return nil, err
	}
	return func(ctx context.Context) error {
		b.abandonedLeases.Store(attempt, true)
		return b.heat.Delete(ctx, heat.Stack{ID: id, Name: request.Name})
	}, nil
}

// clearLease deletes the cluster's lease if its time is up or its holder is known to be gone.
// It deletes by id, so two callers that both find it abandoned cannot take each other's new one.
func (b *Backend) clearLease(ctx context.Context, name string) (leaseState, error) {
	stack, err := b.heat.Get(ctx, name+leaseSuffix)
	switch {
	case errors.Is(err, heat.ErrNotFound):
		return leaseFree, nil
	case err != nil:
		return leaseFree, err
	case !slices.Contains(stack.Tags, leaseTag):
		return leaseFree, fmt.Errorf("stack %s has the name of the cluster's lease, but stoker did not make it", stack.Name)
	case strings.HasPrefix(stack.Status, "DELETE_") && !stack.Failed():
		return leaseFree, nil
	case stack.ReadAt.Sub(stack.CreatedAt) <= driver.LeaseTime && !b.holderIsGone(stack):
		return leaseHeld, nil
	}
	return leaseCleared, b.heat.Delete(ctx, stack)
}

func (b *Backend) holderIsGone(lease heat.Stack) bool {
	_, abandoned := b.abandonedLeases.Load(tagValue(lease, attemptTag))
	return abandoned || process.Gone(tagValue(lease, processTag))
}
