package openstack

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/keymanager/v1/secrets"

	"github.com/stoker-k8s/stoker/driver"
	"github.com/stoker-k8s/stoker/driver/openstack/heat"
	"github.com/stoker-k8s/stoker/driver/openstack/session"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// arrivalTime is how long after taking the lease a killed create's stack may still appear, since Heat validates it first.
const arrivalTime = 30 * time.Second

// Tidy removes an abandoned lease, stand-in images that no update needs, and every secret under
// the name that no living stack refers to.
//
// It needs no lease because of the order in which it reads. A create stores its secret under the
// lease and submits before it lets go. So if a secret is listed, and then no one holds the lease,
// and then no stack refers to it, none will.
func (b *Backend) Tidy(ctx context.Context, name string) (bool, error) {
	spare, listErr := b.storedKeys(ctx, name)
	lease, err := b.readLease(ctx, name)
	if err != nil {
		return false, err
	}
	record, err := b.Find(ctx, name)
	if errors.Is(err, driver.ErrNotFound) {
		if errors.Is(listErr, session.ErrNoService) {
			listErr = nil
		}
		err = b.confirmNoStack(ctx, name, lease)
	} else if err == nil && record.Spec.Cloud.KeysInStack {
		listErr = nil
	}
	if err := errors.Join(err, listErr); err != nil {
		return false, err
	}

	living := record != nil && !record.Status.Deleting()
	if living {
		spare = slices.DeleteFunc(spare, func(id string) bool { return id == record.Spec.Cloud.KeysRef })
		if err := b.takeBackKeys(ctx, record); err != nil {
			return false, err
		}
	}
	var standIns bool
	if updating := lease.held || (living && record.Status.InProgress()); !updating {
		if standIns, err = b.dropStandIns(ctx, name); err != nil {
			return false, err
		}
	}
	if err := b.deleteSecrets(ctx, spare); err != nil {
		return false, err
	}
	return len(spare) > 0 || standIns || lease.abandoned, b.clearLease(ctx, lease)
}

// confirmNoStack stands between a 404 and the deletion of CAs: a proxy without its Heat answers 404 too, but lists nothing.
func (b *Backend) confirmNoStack(ctx context.Context, name string, found lease) error {
	stacks, err := b.heat.List(ctx, heat.ListOptions{Name: name})
	if err != nil {
		return err
	}
	if len(stacks) > 0 || found.held || (found.abandoned && found.age < arrivalTime) {
		return fmt.Errorf("%w, and its stack may be on the way", driver.ErrLeaseHeld)
	}
	return nil
}

// takeBackKeys ends the masters' access once they have all reported. Masters that do not
// report may boot long after their stack is complete, and keep it until their token expires.
func (b *Backend) takeBackKeys(ctx context.Context, r *driver.Record) error {
	if !bootsMasters(r.Spec) || r.Status.InProgress() || (!label.WaitForNodes.Get(r.Spec.Labels) && !r.Status.Failed()) {
		return nil
	}
	if err := b.setKeyReaders(ctx, r.Spec, []string{}); err != nil {
		return barbicanError("take back the masters' access to the CAs", err)
	}
	return nil
}

func (b *Backend) deleteSecrets(ctx context.Context, ids []string) error {
	for _, id := range ids {
		client, err := b.session.Client(barbican)
		if err == nil {
			err = secrets.Delete(ctx, client, id).ExtractErr()
		}
		if err != nil && !gophercloud.ResponseCodeIs(err, http.StatusNotFound) {
			return barbicanError("delete secret "+id, err)
		}
	}
	return nil
}
