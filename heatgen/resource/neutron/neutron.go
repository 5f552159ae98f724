// Package neutron describes Neutron's networks, ports and security groups for package heatgen.
// Each field is the property of the same name in Heat's resource reference.
package neutron

import "github.com/stoker-k8s/stoker/heatgen"

// Network is OS::Neutron::Net.
type Network struct {
	Name                heatgen.String  `hot:"name"`
	AdminStateUp        heatgen.Boolean `hot:"admin_state_up"`
	DNSDomain           heatgen.String  `hot:"dns_domain"`
	PortSecurityEnabled heatgen.Boolean `hot:"port_security_enabled"`
	Tags                heatgen.List    `hot:"tags"`
	ValueSpecs          heatgen.Map     `hot:"value_specs"`
}

// ResourceType implements heatgen.Resource.
func (Network) ResourceType() string { return "OS::Neutron::Net" }

// Subnet is OS::Neutron::Subnet.
type Subnet struct {
	Name            heatgen.String      `hot:"name"`
	Network         heatgen.ID[Network] `hot:"network"`
	CIDR            heatgen.String      `hot:"cidr"`
	IPVersion       heatgen.Number      `hot:"ip_version"`
	GatewayIP       heatgen.String      `hot:"gateway_ip"`
	EnableDHCP      heatgen.Boolean     `hot:"enable_dhcp"`
	AllocationPools []AllocationPool    `hot:"allocation_pools"`
	DNSNameservers  heatgen.List        `hot:"dns_nameservers"`
	Tags            heatgen.List        `hot:"tags"`
}

// ResourceType implements heatgen.Resource.
func (Subnet) ResourceType() string { return "OS::Neutron::Subnet" }

// AllocationPool is a span of addresses that Neutron hands out.
type AllocationPool struct {
	Start heatgen.String `hot:"start"`
	End   heatgen.String `hot:"end"`
}

// Router is OS::Neutron::Router.
type Router struct {
	Name                heatgen.String `hot:"name"`
	ExternalGatewayInfo *Gateway       `hot:"external_gateway_info"`
	Tags                heatgen.List   `hot:"tags"`
}

// ResourceType implements heatgen.Resource.
func (Router) ResourceType() string { return "OS::Neutron::Router" }

// Gateway joins a router to an external network.
type Gateway struct {
	Network    heatgen.ID[Network] `hot:"network"`
	EnableSNAT heatgen.Boolean     `hot:"enable_snat"`
}

// RouterInterface is OS::Neutron::RouterInterface.
type RouterInterface struct {
	Router heatgen.ID[Router] `hot:"router"`
	Subnet heatgen.ID[Subnet] `hot:"subnet"`
	Port   heatgen.ID[Port]   `hot:"port"`
}

// ResourceType implements heatgen.Resource.
func (RouterInterface) ResourceType() string { return "OS::Neutron::RouterInterface" }

// Port is OS::Neutron::Port.
type Port struct {
	Name                heatgen.String              `hot:"name"`
	Network             heatgen.ID[Network]         `hot:"network"`
	FixedIPs            []FixedIP                   `hot:"fixed_ips"`
	SecurityGroups      []heatgen.ID[SecurityGroup] `hot:"security_groups"`
	AllowedAddressPairs []AddressPair               `hot:"allowed_address_pairs"`
	PortSecurityEnabled heatgen.Boolean             `hot:"port_security_enabled"`
	Tags                heatgen.List                `hot:"tags"`
}

// ResourceType implements heatgen.Resource.
func (Port) ResourceType() string { return "OS::Neutron::Port" }

// FixedIP asks for an address of a port.
type FixedIP struct {
	Subnet    heatgen.ID[Subnet] `hot:"subnet"`
	IPAddress heatgen.String     `hot:"ip_address"`
}

// AddressPair lets a port use a further address.
type AddressPair struct {
	IPAddress  heatgen.String `hot:"ip_address"`
	MACAddress heatgen.String `hot:"mac_address"`
}

// FloatingIP is OS::Neutron::FloatingIP.
type FloatingIP struct {
	FloatingNetwork   heatgen.ID[Network] `hot:"floating_network"`
	FloatingSubnet    heatgen.ID[Subnet]  `hot:"floating_subnet"`
	FloatingIPAddress heatgen.String      `hot:"floating_ip_address"`
	PortID            heatgen.ID[Port]    `hot:"port_id"`
}

// ResourceType implements heatgen.Resource.
func (FloatingIP) ResourceType() string { return "OS::Neutron::FloatingIP" }

// FloatingIPAssociation is OS::Neutron::FloatingIPAssociation.
type FloatingIPAssociation struct {
	FloatingIPID   heatgen.ID[FloatingIP] `hot:"floatingip_id"`
	PortID         heatgen.ID[Port]       `hot:"port_id"`
	FixedIPAddress heatgen.String         `hot:"fixed_ip_address"`
}

// ResourceType implements heatgen.Resource.
func (FloatingIPAssociation) ResourceType() string { return "OS::Neutron::FloatingIPAssociation" }

// SecurityGroup is OS::Neutron::SecurityGroup. When Rules changes, Heat first deletes every rule of the group.
type SecurityGroup struct {
	Name        heatgen.String `hot:"name"`
	Description heatgen.String `hot:"description"`
	Rules       []Rule         `hot:"rules"`
}

// ResourceType implements heatgen.Resource.
func (SecurityGroup) ResourceType() string { return "OS::Neutron::SecurityGroup" }

// Rule is a rule inside a SecurityGroup. RemoteMode "remote_group_id" without a RemoteGroupID means the group itself.
type Rule struct {
	Direction      heatgen.String            `hot:"direction"`
	EtherType      heatgen.String            `hot:"ethertype"`
	Protocol       heatgen.String            `hot:"protocol"`
	PortRangeMin   heatgen.Number            `hot:"port_range_min"`
	PortRangeMax   heatgen.Number            `hot:"port_range_max"`
	RemoteMode     heatgen.String            `hot:"remote_mode"`
	RemoteGroupID  heatgen.ID[SecurityGroup] `hot:"remote_group_id"`
	RemoteIPPrefix heatgen.String            `hot:"remote_ip_prefix"`
}

// SecurityGroupRule is OS::Neutron::SecurityGroupRule.
type SecurityGroupRule struct {
	SecurityGroup  heatgen.ID[SecurityGroup] `hot:"security_group"`
	Description    heatgen.String            `hot:"description"`
	Direction      heatgen.String            `hot:"direction"`
	EtherType      heatgen.String            `hot:"ethertype"`
	Protocol       heatgen.String            `hot:"protocol"`
	PortRangeMin   heatgen.Number            `hot:"port_range_min"`
	PortRangeMax   heatgen.Number            `hot:"port_range_max"`
	RemoteGroup    heatgen.ID[SecurityGroup] `hot:"remote_group"`
	RemoteIPPrefix heatgen.String            `hot:"remote_ip_prefix"`
}

// ResourceType implements heatgen.Resource.
func (SecurityGroupRule) ResourceType() string { return "OS::Neutron::SecurityGroupRule" }
