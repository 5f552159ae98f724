package openstack

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/keymanager/v1/secrets"

	"github.com/stoker-k8s/stoker/driver"
	"github.com/stoker-k8s/stoker/driver/openstack/session"
)

// Tidy removes an abandoned lease, stand-in images that no update needs, and every
// secret under the name that no living stack refers to.
//
// It needs no lease because of the order in which it reads. A create stores its secret under the
// lease and submits before it lets go. So if a secret is listed, and then no one holds the lease,
// and then no stack refers to it, none ever will.
func (b *Backend) Tidy(ctx context.Context, name string) (bool, error) {
	var spare []string
	client, listErr := b.session.Client(barbican)
	if listErr == nil {
		spare, listErr = b.storedKeys(ctx, client, name)
	}
	// Being without Barbican matters only to a cluster that uses it.
	if listErr != nil && !errors.Is(listErr, session.ErrNoService) && !gophercloud.ResponseCodeIs(listErr, http.StatusForbidden) {
		return false, listErr
	}

	lease, err := b.clearLease(ctx, name)
	if err != nil {
		return false, err
	}
	record, err := b.Find(ctx, name)
	switch {
	case errors.Is(err, driver.ErrNotFound):
		if lease == leaseHeld {
			return false, nil
		}
	case err != nil:
		return false, err
	case listErr != nil && !record.Spec.Cloud.KeysInStack:
		return false, listErr
	case !record.Status.Deleting():
		spare = slices.DeleteFunc(spare, func(id string) bool { return id == record.Spec.Cloud.KeysRef })
		if bootsMasters(record.Spec) && !record.Status.InProgress() {
			if err := b.setKeyReaders(ctx, record.Spec, []string{}); err != nil {
				return false, barbicanError("take back the masters' access to the CAs", err)
			}
		}
	}

	standIns := false
	if lease != leaseHeld && (record == nil || !record.Status.InProgress() || record.Status.Deleting()) {
		if standIns, err = b.dropStandIns(ctx, name); err != nil {
			return false, err
		}
	}
	for _, id := range spare {
		if err := secrets.Delete(ctx, client, id).ExtractErr(); err != nil && !gophercloud.ResponseCodeIs(err, http.StatusNotFound) {
			return false, barbicanError("delete secret "+id, err)
		}
	}
	return len(spare) > 0 || standIns || lease == leaseCleared, nil
}
