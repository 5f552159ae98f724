package hot

import (
	"github.com/stoker-k8s/stoker/heatgen"
	"github.com/stoker-k8s/stoker/heatgen/resource/neutron"
	"github.com/stoker-k8s/stoker/heatgen/resource/octavia"
)

// balancer describes an Octavia load balancer with one port, in a cluster's stack or in a template of its own.
type balancer struct {
	// prefix starts the names of the resources.
	prefix string
	// name and vip may be nil.
	name, vip                     heatgen.String
	subnet                        heatgen.ID[neutron.Subnet]
	provider, protocol, algorithm heatgen.String
	port                          heatgen.Number
	// listeners are alternatives: where there are several, their conditions exclude each other.
	listeners []listener
	// monitored is a constant or a condition.
	monitored heatgen.Condition
	// after holds what the load balancer waits for.
	after []heatgen.AnyRef
	// typeNames renames resource types.
	typeNames map[string]string
}

type listener struct {
	resource     string
	when         heatgen.Condition
	allowedCIDRs heatgen.List
}

type balancerRefs struct {
	loadBalancer heatgen.Ref[octavia.LoadBalancer]
	pool         heatgen.Ref[octavia.Pool]
	listeners    heatgen.Seq
}

// The monitor drops a master after monitorRetries failed connections, one each monitorSeconds.
const (
	monitorSeconds = 5
	monitorRetries = 5
)

// add hangs the pool on the load balancer, not on a listener. A pool that depends on a listener keeps
// the old one alive while Heat makes its successor, which Octavia refuses for as long as the port is taken.
func (lb balancer) add(t *heatgen.Template) balancerRefs {
	var refs balancerRefs
	refs.loadBalancer = addPart(t, lb, "loadbalancer", octavia.LoadBalancer{
		Name: lb.name, Provider: lb.provider, VIPSubnet: lb.subnet, VIPAddress: lb.vip,
	}, heatgen.DependsOn(lb.after...))
	refs.pool = addPart(t, lb, "pool", octavia.Pool{
		Name: lb.name, LoadBalancer: refs.loadBalancer, Protocol: lb.protocol, LBAlgorithm: lb.algorithm,
	})
	for _, l := range lb.listeners {
		refs.listeners = append(refs.listeners, addPart(t, lb, l.resource, octavia.Listener{
			Name: lb.name, LoadBalancer: refs.loadBalancer, Protocol: lb.protocol, ProtocolPort: lb.port,
			DefaultPool: refs.pool, AllowedCIDRs: l.allowedCIDRs,
		}, heatgen.When(l.when)))
	}
	monitor := octavia.HealthMonitor{
		Pool: refs.pool, Type: heatgen.Str("TCP"),
		Delay: heatgen.Int(monitorSeconds), Timeout: heatgen.Int(monitorSeconds), MaxRetries: heatgen.Int(monitorRetries),
	}
	if always, constant := lb.monitored.(heatgen.Bool); !constant {
		addPart(t, lb, "monitor", monitor, heatgen.When(lb.monitored))
	} else if always {
		addPart(t, lb, "monitor", monitor)
	}
	return refs
}

func addPart[R heatgen.Resource](t *heatgen.Template, lb balancer, name string, r R, options ...heatgen.Option) heatgen.Ref[R] {
	if typeName, renamed := lb.typeNames[r.ResourceType()]; renamed {
		options = append(options, heatgen.AsType(typeName))
	}
	return heatgen.Add(t, lb.prefix+name, r, options...)
}

func (refs balancerRefs) address() heatgen.String { return refs.loadBalancer.Attr("vip_address") }

func (refs balancerRefs) vipPort() heatgen.ID[neutron.Port] {
	return heatgen.Existing[neutron.Port](refs.loadBalancer.Attr("vip_port_id"))
}

// allowList is a parameter of address ranges, with the condition that it holds any.
type allowList struct {
	ranges  heatgen.Param
	enabled heatgen.ConditionName
}

func addAllowList(t *heatgen.Template, name, description string) allowList {
	ranges := t.AddParameter(name, heatgen.Parameter{Type: heatgen.ListType, Description: description, Default: heatgen.Seq{}})
	return allowList{ranges, t.AddCondition("allowed_cidrs_enabled", heatgen.Not(heatgen.Equals(ranges, heatgen.Seq{})))}
}
