// Package octavia describes Octavia's load balancers for package heatgen.
// Each field is the property of the same name in Heat's resource reference.
package octavia

import (
	"github.com/stoker-k8s/stoker/heatgen"
	"github.com/stoker-k8s/stoker/heatgen/resource/neutron"
)

// LoadBalancer is OS::Octavia::LoadBalancer.
type LoadBalancer struct {
	Name             heatgen.String             `hot:"name"`
	Description      heatgen.String             `hot:"description"`
	Provider         heatgen.String             `hot:"provider"`
	Flavor           heatgen.String             `hot:"flavor"`
	AvailabilityZone heatgen.String             `hot:"availability_zone"`
	VIPSubnet        heatgen.ID[neutron.Subnet] `hot:"vip_subnet"`
	VIPAddress       heatgen.String             `hot:"vip_address"`
}

// ResourceType implements heatgen.Resource.
func (LoadBalancer) ResourceType() string { return "OS::Octavia::LoadBalancer" }

// Listener is OS::Octavia::Listener.
type Listener struct {
	Name                   heatgen.String           `hot:"name"`
	Description            heatgen.String           `hot:"description"`
	LoadBalancer           heatgen.ID[LoadBalancer] `hot:"loadbalancer"`
	Protocol               heatgen.String           `hot:"protocol"`
	ProtocolPort           heatgen.Number           `hot:"protocol_port"`
	DefaultPool            heatgen.ID[Pool]         `hot:"default_pool"`
	AllowedCIDRs           heatgen.List             `hot:"allowed_cidrs"`
	ConnectionLimit        heatgen.Number           `hot:"connection_limit"`
	DefaultTLSContainerRef heatgen.String           `hot:"default_tls_container_ref"`
}

// ResourceType implements heatgen.Resource.
func (Listener) ResourceType() string { return "OS::Octavia::Listener" }

// Pool is OS::Octavia::Pool. It belongs to a load balancer or to a listener.
type Pool struct {
	Name         heatgen.String           `hot:"name"`
	Description  heatgen.String           `hot:"description"`
	LoadBalancer heatgen.ID[LoadBalancer] `hot:"loadbalancer"`
	Listener     heatgen.ID[Listener]     `hot:"listener"`
	Protocol     heatgen.String           `hot:"protocol"`
	LBAlgorithm  heatgen.String           `hot:"lb_algorithm"`
}

// ResourceType implements heatgen.Resource.
func (Pool) ResourceType() string { return "OS::Octavia::Pool" }

// PoolMember is OS::Octavia::PoolMember.
type PoolMember struct {
	Pool         heatgen.ID[Pool]           `hot:"pool"`
	Address      heatgen.String             `hot:"address"`
	ProtocolPort heatgen.Number             `hot:"protocol_port"`
	Subnet       heatgen.ID[neutron.Subnet] `hot:"subnet"`
	Weight       heatgen.Number             `hot:"weight"`
}

// ResourceType implements heatgen.Resource.
func (PoolMember) ResourceType() string { return "OS::Octavia::PoolMember" }

// HealthMonitor is OS::Octavia::HealthMonitor.
type HealthMonitor struct {
	Pool          heatgen.ID[Pool] `hot:"pool"`
	Type          heatgen.String   `hot:"type"`
	Delay         heatgen.Number   `hot:"delay"`
	Timeout       heatgen.Number   `hot:"timeout"`
	MaxRetries    heatgen.Number   `hot:"max_retries"`
	HTTPMethod    heatgen.String   `hot:"http_method"`
	URLPath       heatgen.String   `hot:"url_path"`
	ExpectedCodes heatgen.String   `hot:"expected_codes"`
}

// ResourceType implements heatgen.Resource.
func (HealthMonitor) ResourceType() string { return "OS::Octavia::HealthMonitor" }
