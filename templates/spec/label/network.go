package label

import "net/netip"

// FixedSubnetCIDR is the range of the subnet that the stack makes.
var FixedSubnetCIDR = declare(Label[netip.Prefix]{
	Name:    "fixed_subnet_cidr",
	Type:    CIDR,
	Default: "10.0.0.0/24",
	Doc:     "Range of the nodes' subnet. Not used with fixed_subnet.",
	Example: "10.20.0.0/22",
})

// The pod range, under the name of each network driver. Cluster.PodCIDR picks the one in force.
var (
	CalicoIPv4Pool     = declarePodRange("calico_ipv4pool", "calico")
	CiliumIPv4Pool     = declarePodRange("cilium_ipv4pool", "cilium")
	FlannelNetworkCIDR = declarePodRange("flannel_network_cidr", "flannel")
)

func declarePodRange(name, driver string) *Label[netip.Prefix] {
	return declare(Label[netip.Prefix]{
		Name:    name,
		Type:    CIDR,
		Default: "10.100.0.0/16",
		Doc:     "Range of pod addresses when network_driver is " + driver + ".",
		Example: "172.20.0.0/16",
	})
}

// ServiceClusterIPRange is the range of Service addresses.
var ServiceClusterIPRange = declare(Label[netip.Prefix]{
	Name:    "service_cluster_ip_range",
	Type:    CIDR,
	Default: "10.254.0.0/16",
	Doc:     "Range of Service addresses, from /12 to /28. The API takes its first address and DNS its tenth.",
	Example: "172.24.0.0/16",
})

// DNSClusterDomain ends the DNS names of Services.
var DNSClusterDomain = declare(Label[string]{
	Name:    "dns_cluster_domain",
	Type:    Domain,
	Default: "cluster.local",
	Doc:     "DNS domain of the cluster's Services.",
	Example: "k8s.example.com",
})
