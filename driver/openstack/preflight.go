package openstack

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/stoker-k8s/stoker/driver/openstack/session"
	"github.com/stoker-k8s/stoker/templates/node"
	"github.com/stoker-k8s/stoker/templates/spec"
)

// A check looks one thing up. Checks run side by side, so no two write the same field.
type check func(ctx context.Context, c *spec.Cluster) (warnings []string, err error)

// Preflight looks up what the operation needs and reports every problem at once.
// An update looks only at what it adds, so that nothing which the creator alone could see blocks it.
func (b *Backend) Preflight(ctx context.Context, c *spec.Cluster) ([]string, error) {
	checks := []check{b.checkImages, b.checkFlavors, b.checkOctavia}
	if c.Operation.Kind == spec.Create {
		checks = append(checks, b.checkKeypair, b.checkExternalNetwork, b.checkOwnNetwork, b.checkKeyStore)
		if c.Cloud.CABundle == "" {
			c.Cloud.CABundle = b.session.CABundle()
		}
	}
	warnings, errs := make([][]string, len(checks)), make([]error, len(checks))
	var wait sync.WaitGroup
	for i, run := range checks {
		wait.Go(func() { warnings[i], errs[i] = run(ctx, c) })
	}
	wait.Wait()
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	if c.Operation.Kind == spec.Create {
		warnings = append(warnings, node.Warnings(c))
	}
	return slices.Concat(warnings...), nil
}

func (b *Backend) checkKeyStore(_ context.Context, c *spec.Cluster) ([]string, error) {
	_, err := b.session.Client(barbican)
	_, publicErr := b.session.PublicURL(barbican)
	switch {
	case errors.Is(err, session.ErrNoService) && errors.Is(publicErr, session.ErrNoService):
		c.Cloud.KeysInStack = true
		return []string{"this cloud has no Barbican, so the cluster's CA keys are kept in its stack: " +
			"everyone who can read the project's stacks is an administrator of the cluster"}, nil
	case err != nil:
		return nil, fmt.Errorf("the CAs are kept in Barbican: %w\n  key_manager_interface in clouds.yaml chooses its interface", err)
	case publicErr != nil:
		return nil, fmt.Errorf("masters fetch the CAs from Barbican's public endpoint: %w", publicErr)
	}
	return nil, nil
}
