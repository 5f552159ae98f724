package driver_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stoker-k8s/stoker/driver"
	"github.com/stoker-k8s/stoker/driver/pki"
	"github.com/stoker-k8s/stoker/driver/poll"
	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// cloud holds one cluster, and refuses what Heat and the lease refuse. It is for faults
// and orders of events that the lab cannot be made to produce on demand.
type cloud struct {
	driver.Backend // What the tests do not use is left nil.

	record     *driver.Record
	keys       *pki.Bundle
	unfinished []string
	leased     bool
	handedOver bool
	finished   bool
	deleted    bool
	submits    int
	// fault, if set, sees the name of each call that changes something, before and after it acts.
	fault func(call string) error
}

var errLost = poll.Transient(errors.New("connection lost"))

func (c *cloud) change(call string, act func() error) error {
	if c.fault == nil {
		return act()
	}
	if err := c.fault("before " + call); err != nil {
		return err
	}
	if err := act(); err != nil {
		return err
	}
	return c.fault("after " + call)
}

// settle ends the running action with COMPLETE or FAILED.
func (c *cloud) settle(state string) {
	c.record.Status = c.record.Status[:len("CREATE_")] + driver.Status(state)
	c.deleted = c.record.Status == driver.DeleteComplete
}

func (c *cloud) Find(ctx context.Context, _ string) (*driver.Record, error) {
	if c.record == nil || c.deleted {
		return nil, driver.ErrNotFound
	}
	return c.Reload(ctx, nil)
}

func (c *cloud) Reload(context.Context, *driver.Record) (_ *driver.Record, err error) {
	record := *c.record
	record.Spec, err = record.Spec.Clone()
	return &record, err
}

func (c *cloud) JustDeleted(context.Context, string) (string, error) {
	if c.deleted {
		return c.record.Spec.Name, nil
	}
	return "", nil
}

func (*cloud) Events(context.Context, *driver.Record, string) ([]poll.Event, error) { return nil, nil }

func (*cloud) Failure(context.Context, *driver.Record) error {
	return &poll.Failure{Resource: "kube_minions/1", Reason: "quota exceeded"}
}

func (c *cloud) Unfinished(context.Context, *driver.Record) ([]string, error) {
	return c.unfinished, nil
}

func (c *cloud) Keys(context.Context, *driver.Record) (*pki.Bundle, error) { return c.keys, nil }

func (*cloud) Preflight(context.Context, *spec.Cluster) ([]string, error) { return nil, nil }

func (*cloud) Validate(*spec.Cluster) error { return nil }

func (c *cloud) Lease(context.Context, string) (func(context.Context) error, error) {
	if c.leased {
		return nil, driver.ErrLeaseHeld
	}
	c.leased = true
	return func(context.Context) error { c.leased = false; return nil }, nil
}

func (c *cloud) Submit(_ context.Context, next *spec.Cluster, current *driver.Record, secrets driver.Secrets) error {
	status := driver.UpdateInProgress
	if current == nil {
		status = driver.CreateInProgress
		if err := c.change("store keys", func() error { c.keys = secrets.Keys; return nil }); err != nil {
			return err
		}
	}
	return c.change("submit", func() error {
		switch {
		case !c.leased:
			return errors.New("submitted without the lease")
		case current == nil && c.record != nil:
			return driver.ErrExists
		}
		stored, err := next.Clone()
		c.record = &driver.Record{Spec: stored, Status: status}
		c.submits++
		return err
	})
}

func (c *cloud) HandOverKeys(context.Context, *driver.Record) (bool, error) {
	err := c.change("hand over", func() error { c.handedOver = true; return nil })
	return err == nil, err
}

func (c *cloud) Finish(context.Context, *driver.Record) ([]string, error) {
	return nil, c.change("finish", func() error { c.finished = true; return nil })
}

func (c *cloud) Delete(context.Context, *driver.Record) error {
	return c.change("delete", func() error { c.record.Status = driver.DeleteInProgress; return nil })
}

func (c *cloud) Tidy(context.Context, string) (found bool, err error) {
	err = c.change("tidy", func() error {
		if c.record == nil || c.record.Status.Deleting() {
			found, c.keys = c.keys != nil, nil
		}
		return nil
	})
	return found, err
}

func newSpec(t *testing.T) *spec.Cluster {
	t.Helper()
	template, _, err := spec.ParseClusterTemplate([]byte("{image_id: ubuntu, flavor_id: small, external_network_id: public}"))
	must(t, err)
	cluster, _, err := spec.New(template, spec.Request{Name: "web", MasterCount: 1, NodeCount: 1})
	must(t, err)
	return cluster
}

// run steps an operation to its end. The cloud ends each action as state once nothing more is asked of the client.
func (c *cloud) run(ctx context.Context, operation *driver.Operation, state string) error {
	return poll.Run(ctx, func(ctx context.Context) (poll.Progress, error) {
		if operation.Accepted() && c.record != nil && c.record.Status.InProgress() {
			c.settle(state)
		}
		return operation.Step(ctx)
	}, poll.Options{Delay: func(int) time.Duration { return 0 }})
}

// builtCloud has the cluster of newSpec in CREATE_COMPLETE.
func builtCloud(t *testing.T) (*cloud, *driver.Driver) {
	t.Helper()
	c := &cloud{}
	d := driver.New(c)
	operation, err := d.Create(t.Context(), newSpec(t), driver.CreateOptions{})
	must(t, err)
	must(t, c.run(t.Context(), operation, "COMPLETE"))
	return c, d
}

func allow(cidr string) spec.Change {
	return spec.Change{Labels: label.Set{label.MasterLBAllowedCIDRs.Name: cidr}}
}

func growTo(count int) spec.Change {
	return spec.Change{Patches: []spec.Patch{{Op: spec.Replace, Path: "node_count", Value: fmt.Sprint(count)}}}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
