package label

import "net/netip"

var onOpenStack = []Backend{OpenStack}

// MasterLBAllowedCIDRs limits who can reach the API and etcd.
var MasterLBAllowedCIDRs = declare(Label[[]netip.Prefix]{
	Name:    "master_lb_allowed_cidrs",
	Aliases: []string{"api_master_lb_allowed_cidrs"},
	Type:    CIDRList,
	Doc:     "Ranges that may reach the API and etcd, besides the cluster's own subnet. Empty lets everyone in.",
	Example: "203.0.113.0/24,198.51.100.7",
	Mutable: true,
})

// MasterLBProvider chooses what balances the masters.
var MasterLBProvider = declare(Label[string]{
	Name:     "master_lb_provider",
	Type:     Enum("octavia", "haproxy"),
	Default:  "octavia",
	Doc:      "What balances the masters: Octavia, or HAProxy and keepalived on the masters themselves.",
	Example:  "haproxy",
	Backends: onOpenStack,
})

// MasterLBFloatingIPEnabled publishes the API's VIP. Cluster.APIFloatingIP applies its default.
var MasterLBFloatingIPEnabled = declare(Label[bool]{
	Name:       "master_lb_floating_ip_enabled",
	Type:       Bool,
	DefaultDoc: "as floating_ip_enabled",
	Doc:        "Give the API load balancer a floating IP. The etcd load balancer never gets one.",
	Example:    "true",
	Backends:   onOpenStack,
})

// OctaviaProvider names the provider of both load balancers.
var OctaviaProvider = declare(Label[string]{
	Name:     "octavia_provider",
	Type:     Enum("amphora", "amphorav2", "ovn"),
	Default:  "amphora",
	Doc:      "Octavia provider of the API and etcd load balancers.",
	Example:  "ovn",
	Backends: onOpenStack,
})

// OctaviaLBAlgorithm is the pools' method. Cluster.LBAlgorithm applies its default.
var OctaviaLBAlgorithm = declare(Label[string]{
	Name:       "octavia_lb_algorithm",
	Type:       Enum("ROUND_ROBIN", "LEAST_CONNECTIONS", "SOURCE_IP", "SOURCE_IP_PORT"),
	DefaultDoc: "ROUND_ROBIN; SOURCE_IP_PORT with ovn",
	Doc:        "How the pools pick a master. SOURCE_IP_PORT is for the ovn provider, which offers no other.",
	Example:    "LEAST_CONNECTIONS",
	Backends:   onOpenStack,
})

// OctaviaLBHealthcheck adds a monitor to each pool.
var OctaviaLBHealthcheck = declare(Label[bool]{
	Name:     "octavia_lb_healthcheck",
	Type:     Bool,
	Default:  "true",
	Doc:      "Give each pool a health monitor, so that a master that is down gets no connections.",
	Example:  "false",
	Backends: onOpenStack,
})
