package spec

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// Balancer is what stands in front of the masters.
type Balancer string

// The balancers. Only Amphora filters callers itself; with the others, security groups enforce the allow-list.
const (
	NoBalancer Balancer = "none"
	Amphora    Balancer = "amphora"
	OVN        Balancer = "ovn"
	HAProxy    Balancer = "haproxy"
)

// Octavia reports whether the balancer is one of Octavia's providers.
func (b Balancer) Octavia() bool { return b == Amphora || b == OVN }

// ovnAlgorithm is the one algorithm that the OVN provider offers, and the one that amphorae do not.
const ovnAlgorithm = "SOURCE_IP_PORT"

// Balancer returns the kind of the cluster's load balancer.
func (c *Cluster) Balancer() Balancer {
	switch {
	case !c.MasterLBEnabled:
		return NoBalancer
	case label.MasterLBProvider.Get(c.Labels) == string(HAProxy):
		return HAProxy
	case label.OctaviaProvider.Get(c.Labels) == string(OVN):
		return OVN
	}
	return Amphora
}

// LBAlgorithm returns the algorithm of the Octavia pools.
func (c *Cluster) LBAlgorithm() string {
	fallback := "ROUND_ROBIN"
	if c.Balancer() == OVN {
		fallback = ovnAlgorithm
	}
	return cmp.Or(label.OctaviaLBAlgorithm.Get(c.Labels), fallback)
}

// APIFloatingIP reports whether the API's address is a floating IP: the VIP's, or without a load balancer the master's.
func (c *Cluster) APIFloatingIP() bool {
	if c.MasterLBEnabled && label.MasterLBFloatingIPEnabled.IsSet(c.Labels) {
		return label.MasterLBFloatingIPEnabled.Get(c.Labels)
	}
	return c.FloatingIPEnabled
}

// NeedsExternalNetwork reports whether anything gets a floating IP.
func (c *Cluster) NeedsExternalNetwork() bool { return c.FloatingIPEnabled || c.APIFloatingIP() }

// OwnNetwork reports whether the nodes use the user's network, so that the stack makes none.
func (c *Cluster) OwnNetwork() bool { return c.FixedSubnet != "" }

// SubnetKnown is false while the range of the user's own subnet has not been looked up.
func (c *Cluster) SubnetKnown() bool {
	return !c.OwnNetwork() || c.Cloud.SubnetCIDR.IsValid() || label.FixedSubnetCIDR.IsSet(c.Labels)
}

// SubnetCIDR returns the range of the nodes' subnet. Unless SubnetKnown, it is only the label's default.
func (c *Cluster) SubnetCIDR() netip.Prefix {
	if c.Cloud.SubnetCIDR.IsValid() {
		return c.Cloud.SubnetCIDR
	}
	return label.FixedSubnetCIDR.Get(c.Labels)
}

// PodCIDR returns the range of pod addresses.
func (c *Cluster) PodCIDR() netip.Prefix { return c.podRangeLabel().Get(c.Labels) }

func (c *Cluster) podRangeLabel() *label.Label[netip.Prefix] {
	switch c.Template.NetworkDriver {
	case "calico":
		return label.CalicoIPv4Pool
	case "cilium":
		return label.CiliumIPv4Pool
	}
	return label.FlannelNetworkCIDR
}

// ServiceCIDR returns the range of Service addresses.
func (c *Cluster) ServiceCIDR() netip.Prefix { return label.ServiceClusterIPRange.Get(c.Labels) }

// DNSServers returns the resolvers of the subnet that the stack makes, in the user's order.
func (c *Cluster) DNSServers() []string {
	servers, _ := nameservers.Parse(c.Template.DNSNameserver) // Check has refused what does not parse.
	return servers
}

// AllowedCIDRs returns who may reach the API and etcd: the allow-list and the cluster's subnet, sorted.
// It returns nil if the list is empty, which lets everyone in.
func (c *Cluster) AllowedCIDRs() []netip.Prefix {
	allowed := label.MasterLBAllowedCIDRs.Get(c.Labels)
	if len(allowed) == 0 {
		return nil
	}
	allowed = append(allowed, c.SubnetCIDR())
	slices.SortFunc(allowed, netip.Prefix.Compare)
	return slices.Compact(allowed)
}
