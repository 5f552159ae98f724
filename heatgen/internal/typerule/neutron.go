package typerule

import (
	"net/netip"
	"strconv"
	"strings"
)

func neutronRules() map[string]rule {
	return map[string]rule{
		"OS::Neutron::FloatingIP":        floatingIP,
		"OS::Neutron::NetworkGateway":    networkGateway,
		"OS::Neutron::Port":              func(f fields) { f.atMostOne(f.set, "fixed_ips", "no_fixed_ips") },
		"OS::Neutron::ProviderNet":       providerNet,
		"OS::Neutron::Quota":             quota,
		"OS::Neutron::RBACPolicy":        rbacPolicy,
		"OS::Neutron::Router":            router,
		"OS::Neutron::RouterInterface":   routerInterface,
		"OS::Neutron::SecurityGroup":     securityGroup,
		"OS::Neutron::SecurityGroupRule": securityGroupRule,
		"OS::Neutron::Segment":           segment,
		"OS::Neutron::Subnet":            subnet,
		"OS::Neutron::SubnetPool":        subnetPool,
	}
}

func valueSpecs(f fields) {
	for key := range f.get("value_specs").Entries() {
		if key.Str == "shared" || key.Str == "tenant_id" || f.Properties.Schema.Field(key.Str) != nil {
			f.failf("value_specs", "does not take %s in value_specs", key.Describe())
		}
	}
}

func floatingIP(f fields) {
	if f.absent("port_id") {
		f.refuses(f.given, "fixed_ip_address", "without port_id")
	}
}

func networkGateway(f fields) {
	for _, c := range f.each("connections") {
		if c.is("segmentation_type", "vlan") {
			c.needs(c.absent, "segmentation_id", "for a VLAN")
		}
		if c.is("segmentation_type", "flat") {
			c.refuses(c.set, "segmentation_id", "for a flat network")
		}
	}
}

func providerNet(f fields) {
	if f.set("segmentation_id") && f.isNot("network_type", "vlan") {
		f.refuses(f.set, "segmentation_id", "unless network_type is vlan")
	}
}

func rbacPolicy(f fields) {
	f.settled("object_type", "network", "qos_policy")
	if f.isNot("action", "access_as_shared", "access_as_external") || f.is("object_type", "qos_policy") && f.is("action", "access_as_external") {
		f.failf("action", "takes the action access_as_shared or, for a network, access_as_external")
	}
}

func router(f fields) {
	f.atMostOne(f.set, "distributed", "l3_agent_ids")
	f.atMostOne(f.set, "distributed", "ha")
	f.notWithDropped("distributed", "l3_agent_id")
	f.notWithDropped("l3_agent_ids", "l3_agent_id")
	if f.empty("ha") && len(f.get("l3_agent_ids").Elements()) > 1 {
		f.failf("l3_agent_ids", "takes several l3_agent_ids only with ha")
	}
}

func routerInterface(f fields) {
	f.atMostOne(f.given, "subnet", "port")
	f.atLeastOne(f.absent, "subnet", "port")
}

func securityGroup(f fields) {
	if f.is("name", "default") {
		f.failf("name", "cannot have the name of a project's own group")
	}
}

func securityGroupRule(f fields) {
	f.atMostOne(f.given, "remote_group", "remote_ip_prefix")
	if f.isNot("protocol", "icmp", "icmpv6", "ipv6-icmp") {
		f.ordered("port_range_min", "port_range_max")
	}
}

func segment(f fields) {
	const highestVLAN = 4094
	if f.is("network_type", "flat", "vlan") {
		f.needs(f.absent, "physical_network", "for a flat network or a VLAN")
	}
	if f.is("network_type", "vlan") {
		f.needs(f.absent, "segmentation_id", "for a VLAN")
		if id, _ := f.number("segmentation_id"); id > highestVLAN {
			f.failf("segmentation_id", "needs a VLAN id of at most %d", highestVLAN)
		}
	}
	if f.is("network_type", "local", "flat") {
		f.refuses(f.given, "segmentation_id", "for a local or flat network")
	}
	if f.is("network_type", "vxlan", "gre", "geneve") {
		f.refuses(f.given, "physical_network", "for a tunnel")
	}
}

func subnet(f fields) {
	if f.given("subnetpool") {
		f.refuses(f.set, "cidr", "with subnetpool")
	} else if f.absent("subnetpool") {
		f.atLeastOne(f.empty, "cidr", "subnetpool")
	}
	f.atMostOne(f.set, "cidr", "prefixlen")
	if version, _ := f.number("ip_version"); version == 4 {
		f.refuses(f.set, "ipv6_ra_mode", "when ip_version is 4")
		f.refuses(f.set, "ipv6_address_mode", "when ip_version is 4")
	}
	if mode, ok := f.text("ipv6_ra_mode"); ok && f.set("ipv6_address_mode") && f.isNot("ipv6_address_mode", mode) {
		f.failf("ipv6_address_mode", "needs ipv6_ra_mode and ipv6_address_mode to be the same")
	}
	gateway, ok := f.text("gateway_ip")
	if _, err := netip.ParseAddr(gateway); !ok || gateway == "~" || err == nil {
		return
	}
	f.report("gateway_ip", isLooseIPv4(gateway), "needs an IP address as gateway_ip, not "+f.get("gateway_ip").Describe())
}

// isLooseIPv4 is true of what C's inet_aton reads, such as 10.1. Heat takes those, and leaves it to Neutron to refuse them.
func isLooseIPv4(text string) bool {
	text, _, _ = strings.Cut(text, " ")
	parts := strings.Split(text, ".")
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 8 * (4 - i)
		}
		if _, err := strconv.ParseUint(part, 0, bits); err != nil || i > 3 {
			return false
		}
	}
	return true
}

func subnetPool(f fields) {
	for _, pair := range [][2]string{
		{"min_prefixlen", "max_prefixlen"}, {"default_prefixlen", "max_prefixlen"}, {"min_prefixlen", "default_prefixlen"},
	} {
		if f.set(pair[1]) {
			f.ordered(pair[0], pair[1])
		}
	}
}
