package hot

import (
	"slices"

	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/heatgen"
	"github.com/stoker-k8s/stoker/heatgen/resource/neutron"
	"github.com/stoker-k8s/stoker/heatgen/resource/octavia"
	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// endpoint is where the control plane is reached. An address that does not apply is nil.
type endpoint struct {
	address, publicAddress, etcdAddress heatgen.String
	// sharedAddress is the VIP that keepalived moves between the masters' ports.
	sharedAddress heatgen.String
	listeners     heatgen.Seq
}

// addVIPPort reserves the address that HAProxy serves. The port is never bound to a server.
func (b *builder) addVIPPort(masters securityGroup) endpoint {
	port := heatgen.Add(b.t, "api_vip", neutron.Port{
		Name:           b.name("api"),
		Network:        b.net.id,
		FixedIPs:       []neutron.FixedIP{{Subnet: b.net.subnet, IPAddress: b.net.apiVIP}},
		SecurityGroups: []securityGroup{masters},
	})
	vip := firstSet(b.net.apiVIP, portAddress(port))
	e := endpoint{address: vip, sharedAddress: vip}
	if b.c.APIFloatingIP() {
		e.publicAddress = b.addEarlyFloatingIP("api", port)
	}
	return e
}

// addOctavia makes one load balancer after the other. Octavia locks the project's quota while it
// asks Neutron for a VIP, and on a slow cloud a second request then fails with "Project busy".
func (b *builder) addOctavia(masters, workers []machine) endpoint {
	var apiSources, etcdSources heatgen.List
	if b.c.Balancer() == spec.Amphora {
		apiSources, etcdSources = b.listenerSources()
	}
	add := func(name string, port int, vip heatgen.String, sources heatgen.List, after ...heatgen.AnyRef) balancerRefs {
		refs := balancer{
			prefix:    name + "_",
			name:      b.name(name),
			vip:       vip,
			subnet:    b.net.subnet,
			provider:  heatgen.Str(label.OctaviaProvider.Get(b.c.Labels)),
			protocol:  heatgen.Str("TCP"),
			algorithm: heatgen.Str(b.c.LBAlgorithm()),
			port:      heatgen.Int(port),
			listeners: []listener{{resource: "listener", allowedCIDRs: sources}},
			monitored: heatgen.Bool(label.OctaviaLBHealthcheck.Get(b.c.Labels)),
			after:     after,
		}.add(b.t)
		for _, m := range masters {
			heatgen.Add(b.t, resourcePrefix(spec.Master, m.node)+"_"+name+"_member", octavia.PoolMember{
				Pool: refs.pool, Address: m.address, ProtocolPort: heatgen.Int(port), Subnet: b.net.subnet,
			})
		}
		return refs
	}
	api := add("api", fragments.APIServerPort, b.net.apiVIP, apiSources, b.portsFirst(slices.Concat(masters, workers))...)
	e := endpoint{address: firstSet(b.net.apiVIP, api.address())}
	if b.c.APIFloatingIP() {
		e.publicAddress = b.addEarlyFloatingIP("api", api.vipPort())
	}
	etcd := add("etcd", fragments.EtcdPort, b.net.etcdVIP, etcdSources, api.loadBalancer)
	e.etcdAddress, e.listeners = firstSet(b.net.etcdVIP, etcd.address()), slices.Concat(api.listeners, etcd.listeners)
	return e
}

// portsFirst returns the ports that go to Neutron before the load balancers do: at create,
// unless the servers need Octavia's choice of VIP anyway. Later, no port holds up the allow-list.
func (b *builder) portsFirst(machines []machine) []heatgen.AnyRef {
	if b.net.apiVIP == nil || b.c.Operation.Generation > 1 {
		return nil
	}
	ports := make([]heatgen.AnyRef, len(machines))
	for i, m := range machines {
		ports[i] = m.portResource
	}
	return ports
}

// listenerSources returns the listeners' allowed_cidrs. An empty allow-list opens the API, but never etcd.
func (b *builder) listenerSources() (api, etcd heatgen.List) {
	name := label.MasterLBAllowedCIDRs.Name
	list := addAllowList(b.t, name, "Ranges that may reach the API and etcd, besides the cluster's subnet. Empty opens the API to all.")
	// Sent even when empty, because Heat keeps the old value of a parameter that a PATCH leaves out.
	b.stack.Parameters[name] = b.c.Labels[name]

	subnet := heatgen.Seq{b.net.cidr}
	listed := heatgen.ListConcatUnique(list.ranges, subnet) // Octavia answers 500 to a range that is given twice.
	return heatgen.If(list.enabled, listed, heatgen.Seq{}), heatgen.If(list.enabled, listed, subnet)
}
