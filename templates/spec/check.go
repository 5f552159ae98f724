package spec

import (
	"net/netip"
	"strings"

	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// Limits that hold on any cloud. A backend's own may be lower.
const (
	maxMasters        = 9
	maxWorkers        = 1000
	maxNameLen        = 242
	maxTimeoutMinutes = 7 * 24 * 60
)

// Check reports every rule that the cluster breaks. Call it again once Cloud is filled in.
func (c *Cluster) Check() error {
	var r report
	if c.checkLabels(&r); !r.ok() {
		return r.err() // The other rules read labels.
	}
	checkName(c.Name, &r)
	checkCounts(len(c.Masters().Nodes), len(c.Workers().Nodes), &r)
	if c.TimeoutMinutes < 1 || c.TimeoutMinutes > maxTimeoutMinutes {
		r.failf("the timeout must be from 1 to %d minutes, not %d", maxTimeoutMinutes, c.TimeoutMinutes)
	}
	if c.DockerVolumeSize < 0 || c.DockerVolumeSize > label.MaxVolumeGB {
		r.failf("docker_volume_size must be from 0 to %d GB, not %d", label.MaxVolumeGB, c.DockerVolumeSize)
	}
	c.checkBalancer(&r)
	c.checkNetwork(&r)
	c.checkRanges(&r)
	return r.err()
}

// checkLabels leaves unsupported labels alone: what an earlier version stored must not block a change.
func (c *Cluster) checkLabels(r *report) {
	supported := label.Set{}
	for name, value := range c.Labels {
		if info, _ := label.Lookup(name); info.Status == label.Supported {
			supported[name] = value
		}
	}
	_, _, err := label.Normalize(supported)
	r.fail(err)
}

func checkName(name string, r *report) {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if name == "" || len(name) > maxNameLen || !strings.Contains(letters, name[:1]) || strings.Trim(name, letters+"0123456789_.-") != "" {
		r.failf("cluster name %.80q must be a letter followed by letters, digits and _ . - (%d characters at most)", name, maxNameLen)
	}
}

func checkCounts(masters, workers int, r *report) {
	switch {
	case masters < 1 || masters > maxMasters:
		r.failf("the master count must be an odd number from 1 to %d, not %d", maxMasters, masters)
	case masters%2 == 0:
		r.failf("a master count of %d is even: etcd needs a majority, so %d members survive no more failures than %d; use %d or %d",
			masters, masters, masters-1, masters-1, masters+1)
	}
	if workers < 0 || workers > maxWorkers {
		r.failf("the node count must be from 0 to %d, not %d", maxWorkers, workers)
	}
}

func (c *Cluster) checkBalancer(r *report) {
	switch balancer, algorithm := c.Balancer(), c.LBAlgorithm(); {
	case balancer == NoBalancer && len(c.Masters().Nodes) > 1:
		r.failf("%d masters need a load balancer; pass --master-lb-enabled, or set master_lb_enabled in the template", len(c.Masters().Nodes))
	case balancer == OVN && algorithm != ovnAlgorithm:
		r.failf("label octavia_lb_algorithm: provider \"ovn\" does not offer %s\n  use %s, or set octavia_provider=amphora", algorithm, ovnAlgorithm)
	case balancer == Amphora && algorithm == ovnAlgorithm:
		r.failf("label octavia_lb_algorithm: provider %q does not offer %s\n  use ROUND_ROBIN, or set octavia_provider=ovn",
			label.OctaviaProvider.Get(c.Labels), algorithm)
	}
}

func (c *Cluster) checkNetwork(r *report) {
	if (c.FixedNetwork == "") != (c.FixedSubnet == "") {
		r.failf("fixed_network and fixed_subnet go together: give both to use your own network, or neither to have one made")
	}
	if c.NeedsExternalNetwork() && c.Template.ExternalNetworkID == "" {
		off := "pass --floating-ip-disabled"
		if !c.FloatingIPEnabled {
			off = "set master_lb_floating_ip_enabled=false"
		}
		r.failf("floating IPs need an external network; set external_network_id in the template, or %s", off)
	}
	if _, err := parseOr(nameservers, c.Template.DNSNameserver, nil); err != nil {
		r.failf("dns_nameserver: %w", err)
	}
}

// A namedRange is a range with the setting that it comes from.
type namedRange struct {
	setting string
	netip.Prefix
}

func (c *Cluster) checkRanges(r *report) {
	nodes := 0
	for _, group := range c.NodeGroups {
		nodes += len(group.Nodes)
	}
	pods := namedRange{c.podRangeLabel().Name, c.PodCIDR()}
	services := namedRange{label.ServiceClusterIPRange.Name, c.ServiceCIDR()}
	// kubeadm refuses sizes outside these bounds.
	nodePodBits := label.NodeCIDRMaskSize.Get(c.Labels)
	if largest := max(nodePodBits-16, 0); pods.Bits() < largest || pods.Bits() > nodePodBits {
		r.failf("%s %s must be from /%d to /%d, as each node takes a /%d (%s)",
			pods.setting, pods.Prefix, largest, nodePodBits, nodePodBits, label.NodeCIDRMaskSize.Name)
	} else if room := 1 << (nodePodBits - pods.Bits()); room < nodes {
		r.failf("%s %s has room for %d of the %d nodes, as each takes a /%d; use a larger range", pods.setting, pods.Prefix, room, nodes, nodePodBits)
	}
	if services.Bits() < 12 || services.Bits() > 28 {
		r.failf("%s %s must be from /12 to /28", services.setting, services.Prefix)
	}
	ranges := []namedRange{pods, services}
	if c.SubnetKnown() {
		ranges = append(ranges, c.checkSubnet(nodes, r))
	}
	for i, a := range ranges {
		if first := a.Addr(); !first.IsGlobalUnicast() {
			r.failf("%s %s is not a range of ordinary addresses", a.setting, a.Prefix)
		}
		for _, b := range ranges[i+1:] {
			if a.Overlaps(b.Prefix) {
				r.failf("%s %s overlaps %s %s; nodes, pods and Services each need a range of their own", a.setting, a.Prefix, b.setting, b.Prefix)
			}
		}
	}
}

func (c *Cluster) checkSubnet(nodes int, r *report) namedRange {
	subnet := namedRange{label.FixedSubnetCIDR.Name, c.SubnetCIDR()}
	if c.OwnNetwork() {
		subnet.setting = "fixed_subnet"
	}
	// The network, broadcast, gateway and DHCP addresses; then the VIPs, and a port for each of up to four amphorae.
	needed := nodes + 4 + map[Balancer]int{Amphora: 6, OVN: 2, HAProxy: 1}[c.Balancer()]
	if !subnet.Addr().Is4() {
		r.failf("%s %s is IPv6; the nodes need an IPv4 subnet", subnet.setting, subnet.Prefix)
	} else if size := int64(1) << (32 - subnet.Bits()); size < int64(needed) {
		r.failf("%s %s has %d addresses, and %d nodes with the network's own ports need %d; use a larger range",
			subnet.setting, subnet.Prefix, size, nodes, needed)
	}
	return subnet
}
