package driver

import (
	"context"
	"errors"

	"github.com/stoker-k8s/stoker/driver/pki"
	"github.com/stoker-k8s/stoker/driver/poll"
)

// Details is all that the cloud says of one cluster.
type Details struct {
	*Record
	Addresses Addresses
	// Failure is set while the cluster is in a failed state.
	Failure *poll.Failure
}

// List returns the project's clusters.
func (d *Driver) List(ctx context.Context) ([]Summary, error) { return d.backend.List(ctx) }

// Show reads one cluster by name or UUID.
func (d *Driver) Show(ctx context.Context, name string) (*Details, error) {
	record, err := d.backend.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	details := &Details{Record: record}
	if details.Addresses, err = d.backend.Addresses(ctx, record); err != nil {
		return nil, err
	}
	if record.Status.Failed() {
		if err := d.backend.Failure(ctx, record); !errors.As(err, &details.Failure) {
			return nil, err
		}
	}
	return details, nil
}

// Events returns the events that the cloud has kept of a cluster, oldest first.
func (d *Driver) Events(ctx context.Context, name string) ([]poll.Event, error) {
	record, err := d.backend.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	return d.backend.Events(ctx, record, "")
}

// Keys returns a cluster's CAs.
func (d *Driver) Keys(ctx context.Context, name string) (*pki.Bundle, error) {
	record, err := d.backend.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	return d.backend.Keys(ctx, record)
}
