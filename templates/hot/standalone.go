package hot

import (
	"errors"
	"fmt"

	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/heatgen"
	"github.com/stoker-k8s/stoker/heatgen/resource/neutron"
	"github.com/stoker-k8s/stoker/heatgen/resource/octavia"
)

// LBKind is one of the two load balancers of a control plane.
type LBKind string

// The load balancers.
const (
	API  LBKind = "api"
	Etcd LBKind = "etcd"
)

// magnumTypes gives the names by which Magnum's environment files switch load balancers on and off.
func magnumTypes(kind LBKind) map[string]string {
	const prefix = "Magnum::Optional::Neutron::LBaaS::"
	names := map[string]string{
		octavia.LoadBalancer{}.ResourceType():  prefix + "LoadBalancer",
		octavia.Listener{}.ResourceType():      prefix + "Listener",
		octavia.Pool{}.ResourceType():          prefix + "Pool",
		octavia.HealthMonitor{}.ResourceType(): prefix + "HealthMonitor",
	}
	if kind == API {
		names[neutron.FloatingIP{}.ResourceType()] = prefix + "FloatingIP"
	}
	return names
}

// StandaloneLB returns one load balancer as a template that can take the place of
// Magnum's lb_api.yaml or lb_etcd.yaml, with an environment that maps its types to Octavia.
func StandaloneLB(kind LBKind) (*Stack, error) {
	var t *heatgen.Template
	switch kind {
	case API:
		t = heatgen.New(version, "A load balancer for the Kubernetes API, with a floating IP.")
		lb := addStandalone(t, kind, fragments.APIServerPort)
		external := t.AddParameter("external_network", heatgen.Parameter{Description: "Name or id of the network of the floating IP."})
		floating := addPart(t, balancer{typeNames: magnumTypes(kind)}, "floating", neutron.FloatingIP{
			FloatingNetwork: heatgen.Existing[neutron.Network](external),
			PortID:          lb.vipPort(),
		})
		t.AddOutput("floating_address", heatgen.Output{Description: "The floating IP.", Value: floating.Attr("floating_ip_address")})
	case Etcd:
		t = heatgen.New(version, "A load balancer for etcd. It has no floating IP.")
		addStandalone(t, kind, fragments.EtcdPort)
	default:
		return nil, fmt.Errorf("unknown load balancer %q: use %q or %q", kind, API, Etcd)
	}

	env := heatgen.Environment{Registry: map[string]string{}}
	for actual, alias := range magnumTypes(kind) {
		env.Registry[alias] = actual
	}
	template, templateErr := t.YAML()
	environment, environmentErr := env.YAML()
	if err := errors.Join(templateErr, environmentErr); err != nil {
		return nil, err
	}
	return &Stack{Template: template, Environment: environment}, nil
}

func addStandalone(t *heatgen.Template, kind LBKind, defaultPort int) balancerRefs {
	lb := balancer{typeNames: magnumTypes(kind)}
	lb.subnet = heatgen.Existing[neutron.Subnet](t.AddParameter("fixed_subnet", heatgen.Parameter{
		Description: "Name or id of the subnet of the VIP.",
	}))
	lb.protocol = t.AddParameter("protocol", heatgen.Parameter{
		Description: "Protocol of the listener and the pool.",
		Default:     heatgen.Str("TCP"),
		Constraints: []heatgen.Constraint{heatgen.AllowedValues(heatgen.Str("TCP"), heatgen.Str("HTTP"))},
	})
	lb.port = t.AddParameter("port", heatgen.Parameter{
		Type: heatgen.NumberType, Description: "Port of the listener.", Default: heatgen.Int(defaultPort),
	})
	list := addAllowList(t, "allowed_cidrs", "Ranges that may connect. Empty lets everyone in.")
	lb.provider = t.AddParameter("octavia_provider", heatgen.Parameter{
		Description: "Octavia provider. With ovn, allowed_cidrs must be empty.", Default: heatgen.Str("amphora"),
	})
	lb.algorithm = t.AddParameter("octavia_lb_algorithm", heatgen.Parameter{
		Description: "How the pool picks a member. The ovn provider needs SOURCE_IP_PORT.", Default: heatgen.Str("ROUND_ROBIN"),
	})
	healthcheck := t.AddParameter("octavia_lb_healthcheck", heatgen.Parameter{
		Type: heatgen.BooleanType, Description: "Whether the pool has a health monitor.", Default: heatgen.Bool(true),
	})

	// Two listeners, so that a Heat without the allowed_cidrs property takes the template while the list is empty.
	lb.listeners = []listener{
		{resource: "listener", when: t.AddCondition("allowed_cidrs_disabled", heatgen.Not(list.enabled))},
		{resource: "listener_with_allowed_cidrs", when: list.enabled, allowedCIDRs: heatgen.ListConcatUnique(list.ranges)},
	}
	lb.monitored = t.AddCondition("octavia_lb_healthcheck_enabled", heatgen.IsTrue(healthcheck))
	refs := lb.add(t)
	t.AddOutput("pool_id", heatgen.Output{Description: "The pool, for members to join.", Value: refs.pool})
	t.AddOutput("address", heatgen.Output{Description: "The VIP.", Value: refs.address()})
	return refs
}
