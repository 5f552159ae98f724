package openstack

import (
	"context"
	"fmt"
	"net/netip"

	"github.com/google/uuid"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/external"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/networks"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/subnets"

	"github.com/stoker-k8s/stoker/templates/spec"
)

const neutron = "network"

func (b *Backend) findNetwork(ctx context.Context, field, kind, wanted string, filter networks.ListOptsBuilder) (networks.Network, error) {
	client, err := b.session.Client(neutron)
	if err != nil {
		return networks.Network{}, err
	}
	candidates, err := all(ctx, networks.List(client, filter), networks.ExtractNetworks)
	if err != nil {
		return networks.Network{}, fmt.Errorf("look up %s %q: %w", kind, wanted, err)
	}
	return choose(field, kind, wanted, candidates, func(n networks.Network) (string, string) { return n.ID, n.Name })
}

func (b *Backend) checkExternalNetwork(ctx context.Context, c *spec.Cluster) ([]string, error) {
	if c.Template.ExternalNetworkID == "" {
		return nil, nil
	}
	filter := external.ListOptsExt{ListOptsBuilder: networks.ListOpts{}, External: new(true)}
	network, err := b.findNetwork(ctx, "external_network_id", "external network", c.Template.ExternalNetworkID, filter)
	c.Cloud.ExternalNetworkID = network.ID
	return nil, err
}

func (b *Backend) checkOwnNetwork(ctx context.Context, c *spec.Cluster) ([]string, error) {
	if !c.OwnNetwork() {
		return nil, nil
	}
	filter := networks.ListOpts{Name: c.FixedNetwork}
	if uuid.Validate(c.FixedNetwork) == nil {
		filter = networks.ListOpts{ID: c.FixedNetwork}
	}
	network, err := b.findNetwork(ctx, "fixed_network", "network", c.FixedNetwork, filter)
	if err != nil {
		return nil, err
	}
	client, err := b.session.Client(neutron)
	if err != nil {
		return nil, err
	}
	candidates, err := all(ctx, subnets.List(client, subnets.ListOpts{NetworkID: network.ID}), subnets.ExtractSubnets)
	if err != nil {
		return nil, fmt.Errorf("look up subnet %q: %w", c.FixedSubnet, err)
	}
	subnet, err := choose(fmt.Sprintf("fixed_subnet of network %q", c.FixedNetwork), "subnet", c.FixedSubnet, candidates,
		func(s subnets.Subnet) (string, string) { return s.ID, s.Name })
	if err != nil {
		return nil, err
	}
	cidr, err := netip.ParsePrefix(subnet.CIDR)
	if err != nil || !cidr.Addr().Is4() {
		return nil, fmt.Errorf("fixed_subnet: subnet %q is %s, and nodes need an IPv4 subnet", c.FixedSubnet, subnet.CIDR)
	}
	c.Cloud.NetworkID, c.Cloud.SubnetID, c.Cloud.SubnetCIDR = network.ID, subnet.ID, cidr
	return nil, nil
}
