package openstack

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/stoker-k8s/stoker/driver"
	"github.com/stoker-k8s/stoker/driver/internal/process"
	"github.com/stoker-k8s/stoker/driver/openstack/heat"
)

// A lease is an empty stack of a fixed name.
const (
	leaseSuffix   = ".stoker-lease"
	leaseTemplate = `{"heat_template_version": "queens", "description": "Held by a stoker command while it submits a change. It expires by itself."}`
	leaseTag      = "stoker-lease"
	processTag    = "stoker-process="
	attemptTag    = "stoker-attempt="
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
		found, err := b.readLease(ctx, name)
		if err == nil {
			err = b.clearLease(ctx, found)
		}
		if err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("%w, or was cut off; its lease lasts at most %s", driver.ErrLeaseHeld, driver.LeaseTime)
	}
	if err != nil {
		b.abandonedLeases.Store(attempt, true) // Heat may have made it, though the answer was lost.
		return nil, err
	}
	release := func(ctx context.Context) error {
		b.abandonedLeases.Store(attempt, true)
		return b.heat.Delete(ctx, heat.Stack{ID: id, Name: request.Name})
	}
	if err := b.checkOnlyHolder(ctx, request.Name, id); err != nil {
		_ = release(ctx) // If it stays, the next attempt finds it abandoned.
		return nil, err
	}
	return release, nil
}

// checkOnlyHolder makes up for Heat, which can let two creates of a name through within one second.
// Each looks only after its own exists, so at least one sees the other, and steps back.
func (b *Backend) checkOnlyHolder(ctx context.Context, name, id string) error {
	stacks, err := b.heat.List(ctx, heat.ListOptions{Name: name})
	if slices.ContainsFunc(stacks, func(s heat.Stack) bool { return s.ID != id && !strings.HasPrefix(s.Status, "DELETE_") }) {
		return driver.ErrLeaseHeld
	}
	return err
}

// lease is a cluster's lease as it was read. The zero value is none.
type lease struct {
	stack heat.Stack
	age   time.Duration
	// An abandoned lease has run out, or its holder is known to be gone.
	held, abandoned bool
}

func (b *Backend) readLease(ctx context.Context, name string) (lease, error) {
	stack, err := b.heat.Get(ctx, name+leaseSuffix)
	switch {
	case errors.Is(err, heat.ErrNotFound):
		return lease{}, nil
	case err != nil:
		return lease{}, err
	case !slices.Contains(stack.Tags, leaseTag):
		return lease{}, fmt.Errorf("stack %s has the name of the cluster's lease, but stoker did not make it", stack.Name)
	case strings.HasPrefix(stack.Status, "DELETE_") && !stack.Failed():
		return lease{}, nil
	}
	age := stack.ReadAt.Sub(stack.CreatedAt)
	abandoned := age > driver.LeaseTime || b.holderIsGone(stack)
	return lease{stack: stack, age: age, held: !abandoned, abandoned: abandoned}, nil
}

// clearLease deletes an abandoned lease by id, so two callers that both find it cannot take each other's new one.
func (b *Backend) clearLease(ctx context.Context, found lease) error {
	if !found.abandoned {
		return nil
	}
	return b.heat.Delete(ctx, found.stack)
}

func (b *Backend) holderIsGone(stack heat.Stack) bool {
	_, abandoned := b.abandonedLeases.Load(tagValue(stack, attemptTag))
	return abandoned || process.Gone(tagValue(stack, processTag))
}
