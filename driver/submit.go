package driver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/stoker-k8s/stoker/driver/pki"
	"github.com/stoker-k8s/stoker/driver/poll"
	"github.com/stoker-k8s/stoker/templates/spec"
)

// LeaseTime is how long a writer may take between reading a cluster and submitting its change.
const LeaseTime = 3 * time.Minute

func timeoutOf(c *spec.Cluster) time.Duration { return time.Duration(c.TimeoutMinutes) * time.Minute }

// now is in whole seconds, so that it equals itself after a trip through the stored spec.
func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

// underLease runs write as the cluster's only writer.
func (d *Driver) underLease(ctx context.Context, name string, write func(context.Context) (*Record, error)) (*Record, error) {
	held, cancel := context.WithTimeout(ctx, LeaseTime)
	defer cancel()
	release, err := d.backend.Lease(held, name)
	if err != nil {
		return nil, err
	}
	// After an interrupt the release fails, and the lease stays to say that a request may be on its way. It expires.
	defer release(ctx) //nolint:errcheck // See above.
	return write(held)
}

// submit sends c to the cloud, with a credential for the nodes that it boots.
func (d *Driver) submit(ctx context.Context, c *spec.Cluster, current *Record, keys *pki.Bundle) (*Record, error) {
	secrets := Secrets{Keys: keys}
	if len(bootingNodes(c)) > 0 {
		var err error
		if secrets.JoinCredential, err = keys.JoinCredential(time.Now(), timeoutOf(c)+graceTime); err != nil {
			return nil, fmt.Errorf("sign the nodes' join credential: %w", err)
		}
	}
	if err := d.backend.Submit(ctx, c, current, secrets); err != nil {
		return nil, err
	}
	return d.backend.Find(ctx, c.Name)
}

// holds reports whether the cloud has c's generation, and not another writer's of the same number.
func holds(r *Record, c *spec.Cluster) bool {
	return r.Spec.Operation.Generation == c.Operation.Generation && len(spec.Diff(r.Spec, c)) == 0
}

// mayHaveArrived reports whether the cloud could have acted on a request that ended with err.
func mayHaveArrived(err error) bool {
	return poll.IsTransient(err) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}
