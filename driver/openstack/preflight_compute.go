package openstack

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/flavors"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/keypairs"

	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

const nova = "compute"

// kubeadm refuses a master with less.
const (
	masterMinCPUs = 2
	masterMinMiB  = 1700
)

// checkFlavors pins each group, and its new nodes, to a flavor's id.
func (b *Backend) checkFlavors(ctx context.Context, c *spec.Cluster) (warnings []string, err error) {
	client, err := b.session.Client(nova)
	if err != nil {
		return nil, err
	}
	offered, err := all(ctx, flavors.ListDetail(client, flavors.ListOpts{AccessType: flavors.AllAccess}), flavors.ExtractFlavors)
	if err != nil {
		return nil, fmt.Errorf("list flavors: %w", err)
	}
	identify := func(f flavors.Flavor) (string, string) { return f.ID, f.Name }
	var problems []error
	for _, id := range oldNodeValues(c, func(n spec.Node) string { return n.FlavorID }) {
		if _, err := choose("", "flavor", id, offered, identify); err != nil {
			problems = append(problems, fmt.Errorf("flavor %s of the cluster's nodes is gone, and Heat updates no stack with such a server; "+
				"an administrator can make a flavor with that id again", id))
		}
	}
	for _, group := range groupsToResolve(c) {
		field := "flavor_id"
		if group.Role == spec.Master {
			field = "master_flavor_id"
		}
		flavor, err := choose(field, "flavor", group.FlavorID, offered, identify)
		if err != nil { // A flavor cannot be edited, so operators make it again under its name.
			flavor, err = choose(field, "flavor", group.Flavor, offered, identify)
		}
		switch {
		case err != nil:
			problems = append(problems, err)
			continue
		case flavor.Disk == 0 && label.BootVolumeSize.Get(c.Labels) == 0:
			problems = append(problems, fmt.Errorf("%s: flavor %q has no disk; set the label %s", field, flavor.Name, label.BootVolumeSize.Name))
		case group.Role == spec.Master && (flavor.VCPUs < masterMinCPUs || flavor.RAM < masterMinMiB):
			warnings = append(warnings, fmt.Sprintf("%s: flavor %q has %d vCPU and %d MiB, and kubeadm refuses a master with less than %d and %d",
				field, flavor.Name, flavor.VCPUs, flavor.RAM, masterMinCPUs, masterMinMiB))
		}
		group.FlavorID = flavor.ID
		for i, node := range group.Nodes {
			if c.Booting(node) {
				group.Nodes[i].FlavorID = flavor.ID
			}
		}
	}
	return warnings, errors.Join(problems...)
}

// checkKeypair copies the public key into the spec, because a key pair belongs to one user.
func (b *Backend) checkKeypair(ctx context.Context, c *spec.Cluster) ([]string, error) {
	if c.Keypair == "" {
		return nil, nil
	}
	client, err := b.session.Client(nova)
	if err != nil {
		return nil, err
	}
	var answer struct{ Keypair keypairs.KeyPair }
	err = getJSON(ctx, client, &answer, "os-keypairs", c.Keypair)
	if gophercloud.ResponseCodeIs(err, http.StatusNotFound) {
		return nil, fmt.Errorf("keypair: you have no key pair %q; each user has their own, and --keypair names another", c.Keypair)
	}
	if err != nil {
		return nil, fmt.Errorf("look up key pair %q: %w", c.Keypair, err)
	}
	c.Cloud.SSHPublicKey = strings.TrimSpace(answer.Keypair.PublicKey)
	return nil, nil
}
