package driver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/stoker-k8s/stoker/driver/pki"
	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// CreateOptions are the parts of a create that are no part of the spec.
type CreateOptions struct {
	// Keys are the user's own CAs. Without them, new ones are made.
	Keys *pki.Bundle
}

// Create checks c, which comes from spec.New, against the cloud and returns the operation that
// builds it. If an earlier run has submitted the same cluster, the operation carries that one on.
func (d *Driver) Create(ctx context.Context, c *spec.Cluster, options CreateOptions) (*Operation, error) {
	existing, err := d.backend.Find(ctx, c.Name)
	if err == nil {
		if err := errors.Join(checkSameCreate(existing, c), d.checkSameKeys(ctx, existing, options.Keys)); err != nil {
			return nil, err
		}
		return d.resume(existing), nil
	}
	if !errors.Is(err, ErrNotFound) {
		return nil, err
	}

	c.UUID, c.Operation.StartedAt = uuid.NewString(), now()
	warnings, err := d.check(ctx, c)
	if err != nil {
		return nil, err
	}
	keys := options.Keys
	submit := func(ctx context.Context) (*Record, error) {
		if keys == nil {
			generated, err := pki.Generate(pki.SettingsFrom(c.Labels), time.Now())
			if err != nil {
				return nil, fmt.Errorf("make the cluster's CAs: %w", err)
			}
			keys = generated
		}
		return d.submitCreate(ctx, c, keys)
	}
	return &Operation{Plan: planChange(nil, c), backend: d.backend, submit: submit, timeout: timeoutOf(c), warnings: warnings}, nil
}

// check does everything that can refuse c without changing the cloud.
func (d *Driver) check(ctx context.Context, c *spec.Cluster) ([]string, error) {
	warnings, err := d.backend.Preflight(ctx, c)
	if err != nil {
		return nil, err
	}
	if err := c.Check(); err != nil { // Again, now that the user's own subnet is known.
		return nil, err
	}
	pinKubeTag(c)
	return warnings, d.backend.Validate(c)
}

// pinKubeTag keeps a later release's default from changing what a cluster's new nodes run.
func pinKubeTag(c *spec.Cluster) {
	if c.Labels == nil {
		c.Labels = label.Set{}
	}
	c.Labels[label.KubeTag.Name] = label.KubeTag.Get(c.Labels).String()
}

func (d *Driver) submitCreate(ctx context.Context, c *spec.Cluster, keys *pki.Bundle) (*Record, error) {
	record, err := d.underLease(ctx, c.Name, func(ctx context.Context) (*Record, error) {
		existing, err := d.backend.Find(ctx, c.Name)
		if errors.Is(err, ErrNotFound) {
			existing, err = d.submit(ctx, c, nil, keys)
			if errors.Is(err, ErrExists) { // A request of a killed run has arrived meanwhile.
				existing, err = d.backend.Find(ctx, c.Name)
			}
		}
		if err != nil {
			return nil, err
		}
		return existing, checkSameCreate(existing, c)
	})
	if err == nil || errors.Is(err, ErrLeaseHeld) || mayHaveArrived(err) {
		return record, err
	}
	if _, tidyErr := d.backend.Tidy(ctx, c.Name); tidyErr != nil && c.Cloud.KeysRef != "" {
		return nil, fmt.Errorf("%w\nthe new CAs are left in the secret store as %s: %w", err, c.Cloud.KeysRef, tidyErr)
	}
	return nil, err
}

// checkSameCreate refuses a name that belongs to anything but the cluster that wanted describes.
func checkSameCreate(existing *Record, wanted *spec.Cluster) error {
	have := existing.Spec
	if existing.Status.Deleting() {
		return fmt.Errorf("cluster %s is %s; finish that with `stoker cluster delete %[1]s --wait`: %[3]w", have.Name, existing.Status, ErrExists)
	}
	if have.Operation.Kind != spec.Create {
		return fmt.Errorf("cluster %s exists already: %w", have.Name, ErrExists)
	}
	pinned := *wanted
	if !label.KubeTag.IsSet(wanted.Labels) {
		pinned.Labels = label.Set{label.KubeTag.Name: have.Labels[label.KubeTag.Name]}
		maps.Copy(pinned.Labels, wanted.Labels)
	}
	var fields []string
	for _, difference := range spec.Diff(have, &pinned) {
		fields = append(fields, difference.Field)
	}
	if have.TimeoutMinutes != wanted.TimeoutMinutes {
		fields = append(fields, "timeout")
	}
	if wanted.Cloud.CABundle != "" && have.Cloud.CABundle != wanted.Cloud.CABundle {
		fields = append(fields, "cloud CA bundle")
	}
	if len(fields) > 0 {
		return fmt.Errorf("cluster %s exists already, with another %s: %w", have.Name, strings.Join(fields, ", "), ErrExists)
	}
	return nil
}

// checkSameKeys refuses to pass off a cluster with other CAs as the one that the user asked for.
func (d *Driver) checkSameKeys(ctx context.Context, existing *Record, wanted *pki.Bundle) error {
	if wanted == nil {
		return nil
	}
	have, err := d.backend.Keys(ctx, existing)
	if err == nil && !bytes.Equal(have.CACertificate(), wanted.CACertificate()) {
		return fmt.Errorf("cluster %s exists already, with another CA: %w", existing.Spec.Name, ErrExists)
	}
	return err
}
