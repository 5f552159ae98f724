package hot

import (
	"cmp"
	"encoding/binary"
	"net/netip"

	"github.com/stoker-k8s/stoker/heatgen"
	"github.com/stoker-k8s/stoker/heatgen/resource/neutron"
	"github.com/stoker-k8s/stoker/templates/spec"
)

// network is where the nodes live.
type network struct {
	id       heatgen.ID[neutron.Network]
	subnet   heatgen.ID[neutron.Subnet]
	external heatgen.ID[neutron.Network]
	cidr     heatgen.String
	// apiVIP and etcdVIP are nil on the user's subnet, where Neutron picks them.
	apiVIP, etcdVIP heatgen.String
	// routed holds back what needs the router: floating IPs, and servers, which get their user data through it.
	routed heatgen.Option
}

// The layout of a subnet that the stack makes, as offsets from its first address. The VIPs lie
// outside the allocation pool, so servers can be told them before the load balancers exist.
const (
	gatewayOffset = 1
	apiVIPOffset  = 2
	etcdVIPOffset = 3
)

// lastReserved returns the offset of the last address before the allocation pool.
func lastReserved(balancer spec.Balancer) uint32 {
	switch balancer {
	case spec.NoBalancer:
		return gatewayOffset
	case spec.HAProxy:
		return apiVIPOffset
	default:
		return etcdVIPOffset
	}
}

func (b *builder) addNetwork() network {
	n := network{routed: heatgen.DependsOn()}
	if external := cmp.Or(b.c.Cloud.ExternalNetworkID, b.c.Template.ExternalNetworkID); external != "" {
		n.external = heatgen.Existing[neutron.Network](heatgen.Str(external))
	}
	if b.c.OwnNetwork() {
		return b.useNetwork(n)
	}

	cidr := b.c.SubnetCIDR()
	n.cidr = heatgen.Str(cidr.String())
	n.apiVIP, n.etcdVIP = addressAt(cidr, apiVIPOffset), addressAt(cidr, etcdVIPOffset)
	n.id = heatgen.Add(b.t, "network", neutron.Network{Name: heatgen.Str(b.c.Name)})
	subnet := neutron.Subnet{
		Name:      heatgen.Str(b.c.Name),
		Network:   n.id,
		CIDR:      n.cidr,
		GatewayIP: addressAt(cidr, gatewayOffset),
		AllocationPools: []neutron.AllocationPool{
			{Start: addressAt(cidr, lastReserved(b.c.Balancer())+1), End: addressAt(cidr, 1<<(32-cidr.Bits())-2)},
		},
	}
	if servers := b.c.DNSServers(); len(servers) > 0 {
		subnet.DNSNameservers = heatgen.Strs(servers...)
	}
	n.subnet = heatgen.Add(b.t, "subnet", subnet)
	router := neutron.Router{Name: heatgen.Str(b.c.Name)}
	if n.external != nil {
		router.ExternalGatewayInfo = &neutron.Gateway{Network: n.external}
	}
	n.routed = heatgen.DependsOn(heatgen.Add(b.t, "router_interface", neutron.RouterInterface{
		Router: heatgen.Add(b.t, "router", router),
		Subnet: n.subnet,
	}))
	return n
}

// useNetwork describes the user's network: by id where the cloud was asked, else by the names in the spec.
func (b *builder) useNetwork(n network) network {
	n.id = heatgen.Existing[neutron.Network](heatgen.Str(cmp.Or(b.c.Cloud.NetworkID, b.c.FixedNetwork)))
	n.subnet = heatgen.Existing[neutron.Subnet](heatgen.Str(cmp.Or(b.c.Cloud.SubnetID, b.c.FixedSubnet)))
	if cidr := b.c.Cloud.SubnetCIDR; cidr.IsValid() {
		n.cidr = heatgen.Str(cidr.String())
	} else { // Only a port tells the range of a subnet that is known by name.
		port := portName(spec.Master, b.c.Masters().Nodes[0])
		n.cidr = heatgen.GetAttr(port, "subnets", heatgen.Int(0), heatgen.Str("cidr"))
	}
	return n
}

func addressAt(subnet netip.Prefix, offset uint32) heatgen.Str {
	address := subnet.Addr().As4()
	binary.BigEndian.PutUint32(address[:], binary.BigEndian.Uint32(address[:])+offset)
	return heatgen.Str(netip.AddrFrom4(address).String())
}

func portAddress(port heatgen.Ref[neutron.Port]) heatgen.String {
	return port.Attr("fixed_ips", heatgen.Int(0), heatgen.Str("ip_address"))
}

// addEarlyFloatingIP makes the address first and attaches it later, so that
// user data which names the address does not wait for the port.
func (b *builder) addEarlyFloatingIP(prefix string, port heatgen.ID[neutron.Port]) heatgen.String {
	ip := heatgen.Add(b.t, prefix+"_floating_ip", neutron.FloatingIP{FloatingNetwork: b.net.external})
	heatgen.Add(b.t, prefix+"_floating_ip_association", neutron.FloatingIPAssociation{FloatingIPID: ip, PortID: port}, b.net.routed)
	return ip.Attr("floating_ip_address")
}
