// Package openstack keeps clusters as Heat stacks, with their CAs in Barbican.
package openstack

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/stoker-k8s/stoker/driver"
	"github.com/stoker-k8s/stoker/driver/openstack/heat"
	"github.com/stoker-k8s/stoker/driver/openstack/session"
	"github.com/stoker-k8s/stoker/driver/poll"
	"github.com/stoker-k8s/stoker/templates/hot"
	"github.com/stoker-k8s/stoker/templates/spec"
)

// justDeletedTime is how long a repeated delete still counts as finishing the first.
const justDeletedTime = time.Hour

// Backend is one project of one region.
type Backend struct {
	session *session.Session
	heat    *heat.Client
	// abandonedLeases holds the attempts at a lease that this process has no more use for.
	abandonedLeases sync.Map
}

var _ driver.Backend = (*Backend)(nil)

// New returns the backend of the session's project, without calling the cloud.
func New(s *session.Session) (*Backend, error) {
	client, err := heat.New(s)
	if err != nil {
		return nil, err
	}
	return &Backend{session: s, heat: client}, nil
}

// List reads every cluster's summary from its stack's tags.
func (b *Backend) List(ctx context.Context) ([]driver.Summary, error) {
	stacks, err := b.heat.List(ctx, heat.ListOptions{Tags: []string{ClusterTag}})
	if err != nil {
		return nil, err
	}
	summaries := make([]driver.Summary, len(stacks))
	for i, stack := range stacks {
		summaries[i] = summaryOf(stack)
	}
	return summaries, nil
}

// Find returns the cluster with that name or UUID.
func (b *Backend) Find(ctx context.Context, name string) (*driver.Record, error) {
	notFound := fmt.Errorf("%w: %s", driver.ErrNotFound, name)
	nameOrID := name
	if uuid.Validate(name) == nil {
		stacks, err := b.heat.List(ctx, heat.ListOptions{Tags: []string{uuidTag + name}})
		if err != nil {
			return nil, err
		}
		if len(stacks) > 0 {
			nameOrID = stacks[0].ID
		}
	}
	stack, err := b.heat.Get(ctx, nameOrID)
	switch {
	case errors.Is(err, heat.ErrNotFound) || (err == nil && !stack.DeletedAt.IsZero()):
		return nil, notFound
	case err != nil:
		return nil, err
	}
	return b.recordOf(stack)
}

// Reload reads the cluster's stack again.
func (b *Backend) Reload(ctx context.Context, r *driver.Record) (*driver.Record, error) {
	stack, err := b.heat.Reload(ctx, stackOf(r))
	if errors.Is(err, heat.ErrNotFound) {
		gone := *r
		gone.Status, gone.StatusReason = driver.DeleteComplete, ""
		return &gone, nil
	}
	if err != nil {
		return nil, err
	}
	return b.recordOf(stack)
}

// JustDeleted looks among the stacks that Heat has deleted but not yet purged.
func (b *Backend) JustDeleted(ctx context.Context, nameOrUUID string) (string, error) {
	options := heat.ListOptions{Name: nameOrUUID, Deleted: true} // Heat answers 500 to a name and a tag together.
	if uuid.Validate(nameOrUUID) == nil {
		options = heat.ListOptions{Tags: []string{uuidTag + nameOrUUID}, Deleted: true}
	}
	stacks, err := b.heat.List(ctx, options)
	for _, stack := range stacks {
		if slices.Contains(stack.Tags, ClusterTag) && stack.ReadAt.Sub(stack.DeletedAt) < justDeletedTime {
			return stack.Name, nil
		}
	}
	return "", err
}

// Addresses reads the stack's outputs.
func (b *Backend) Addresses(ctx context.Context, r *driver.Record) (driver.Addresses, error) {
	if r.Status.Deleting() {
		return driver.Addresses{Masters: []string{}, Nodes: []string{}}, nil
	}
	outputs, err := b.heat.Outputs(ctx, stackOf(r))
	if err != nil {
		return driver.Addresses{}, err
	}
	return driver.Addresses{
		API:        outputURL(outputs[hot.OutputAPIAddress]),
		PrivateAPI: outputURL(outputs[hot.OutputAPIPrivateAddress]),
		Masters:    outputList(outputs[hot.OutputMasterAddresses]),
		Nodes:      outputList(outputs[hot.OutputNodeAddresses]),
	}, nil
}

// Events returns the events of the stack and of those nested in it.
func (b *Backend) Events(ctx context.Context, r *driver.Record, after string) ([]poll.Event, error) {
	return b.heat.Events(ctx, stackOf(r), after)
}

// Delete starts deleting the cluster's stack.
func (b *Backend) Delete(ctx context.Context, r *driver.Record) error {
	return b.heat.Delete(ctx, stackOf(r))
}

func (b *Backend) recordOf(stack heat.Stack) (*driver.Record, error) {
	encoded, ok := stack.Parameters[hot.ParamSpec]
	if !ok {
		return nil, fmt.Errorf("%s is the name of a Heat stack that is not a cluster of stoker's", stack.Name)
	}
	cluster, err := spec.Decode([]byte(encoded))
	if err != nil {
		return nil, fmt.Errorf("stack %s: %w", stack.Name, err)
	}
	status := driver.Status(stack.Status)
	if stack.Deleted() && stack.DeletedAt.IsZero() { // Its name is not free yet.
		status = driver.DeleteInProgress
	}
	return &driver.Record{
		Spec: cluster, StackID: stack.ID, StackName: stack.Name, ProjectID: b.session.ProjectID(),
		Status: status, StatusReason: stack.StatusReason,
		CreatedAt: stack.CreatedAt, UpdatedAt: stack.UpdatedAt,
	}, nil
}

func stackOf(r *driver.Record) heat.Stack {
	return heat.Stack{
		ID: r.StackID, Name: r.StackName, Status: string(r.Status), StatusReason: r.StatusReason,
		CreatedAt: r.CreatedAt, UpdatedAt: r.UpdatedAt, Timeout: stackTimeout(r.Spec),
	}
}
