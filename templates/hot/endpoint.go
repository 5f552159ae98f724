package hot

import (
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
	pools         []pool
	listeners     heatgen.Seq
}

// pool is one that every master joins.
type pool struct {
	name string
	id   heatgen.ID[octavia.Pool]
	port int
}

// addEndpoint adds what stands in front of the masters. connect completes it.
func (b *builder) addEndpoint(masters securityGroup) endpoint {
	switch b.c.Balancer() {
	case spec.NoBalancer:
		return endpoint{}
	case spec.HAProxy:
		return b.addVIPPort(masters)
	default:
		return b.addOctavia()
	}
}

// connect puts the masters behind the endpoint.
func (b *builder) connect(e *endpoint, masters []machine) {
	if e.address == nil {
		e.address, e.publicAddress = masters[0].address, masters[0].publicAddress
	}
	for _, p := range e.pools {
		for _, m := range masters {
			heatgen.Add(b.t, resourcePrefix(spec.Master, m.node)+"_"+p.name+"_member", octavia.PoolMember{
				Pool: p.id, Address: m.address, ProtocolPort: heatgen.Int(p.port), Subnet: b.net.subnet,
			})
		}
	}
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

func (b *builder) addOctavia() endpoint {
	var apiSources, etcdSources heatgen.List
	if b.c.Balancer() == spec.Amphora {
		apiSources, etcdSources = b.listenerSources()
	}
	var e endpoint
	add := func(name string, port int, vip heatgen.String, sources heatgen.List) balancerRefs {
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
		}.add(b.t)
		e.pools = append(e.pools, pool{name, refs.pool, port})
		e.listeners = append(e.listeners, refs.listeners...)
		return refs
	}
	api := add("api", fragments.APIServerPort, b.net.apiVIP, apiSources)
	if b.c.APIFloatingIP() {
		e.publicAddress = b.addEarlyFloatingIP("api", api.vipPort())
	}
	etcd := add("etcd", fragments.EtcdPort, b.net.etcdVIP, etcdSources)
	e.address, e.etcdAddress = firstSet(b.net.apiVIP, api.address()), firstSet(b.net.etcdVIP, etcd.address())
	return e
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
