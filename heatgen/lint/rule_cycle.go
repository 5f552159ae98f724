package lint

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/stoker-k8s/stoker/heatgen/internal/eval"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func cycleRule() rule {
	return rule{
		name:  "cycle",
		doc:   "Resources must not depend on one another in a circle, counting the dependencies that Heat adds between network resources.",
		stack: checkCycles,
	}
}

// vertex is a resource, or a junction that stands for all resources of some kind, which keeps the graph linear in size.
type vertex struct {
	name    string
	edges   []edge
	onPath  bool
	visited bool
}

type edge struct {
	to  *vertex
	pos value.Pos
}

func checkCycles(p reporter, s *stack) {
	vertices := make(map[*resource]*vertex, len(s.resources))
	for _, r := range s.resources {
		if r.enabled == eval.True {
			vertices[r] = &vertex{name: r.name.Str}
		}
	}
	for _, r := range s.resources {
		for _, d := range r.dependencies() {
			if from, to := vertices[r], vertices[d.on]; from != nil && to != nil && !d.uncertain {
				from.edges = append(from.edges, edge{to, d.pos})
			}
		}
	}
	if s.pass.imitating && s.strict() {
		addImpliedEdges(s, vertices)
	}
	var path []*vertex
	var visit func(v *vertex)
	visit = func(v *vertex) {
		v.visited, v.onPath, path = true, true, append(path, v)
		for _, e := range v.edges {
			if e.to.onPath && !s.halted {
				p.errorf(e.pos, "%s", describeCycle(path[slices.Index(path, e.to):]))
			} else if !e.to.visited {
				visit(e.to)
			}
		}
		v.onPath, path = false, path[:len(path)-1]
	}
	for _, r := range s.resources {
		if v := vertices[r]; v != nil && !v.visited {
			visit(v)
		}
	}
}

func describeCycle(cycle []*vertex) string {
	const mostShown = 12
	var names []string
	note := ""
	for _, v := range cycle {
		if v.name == "" {
			note = " (Heat adds a step of this by itself, between network resources)"
		} else {
			names = append(names, v.name)
		}
	}
	if len(names) > mostShown {
		names = append(names[:mostShown], "...")
	}
	return "the dependencies run in a circle: " + strings.Join(append(names, names[0]), " -> ") + note
}

// implied lists dependencies that Heat adds where two properties are equal. While it validates, the ids of
// Neutron's resources are all empty, and so all equal.
var implied = []struct{ from, fromPath, to, toPath string }{
	{"OS::Neutron::Port", "network", "OS::Neutron::Subnet", "network"},
	{"OS::Neutron::Router", "external_gateway_info.network", "OS::Neutron::Subnet", "network"},
	{"OS::Neutron::RouterGateway", "network", "OS::Neutron::Subnet", "network"},
	{"OS::Neutron::RouterGateway", "router_id", "OS::Neutron::RouterInterface", "router"},
	{"OS::Neutron::FloatingIP", "floating_network", "OS::Neutron::RouterGateway", "network"},
	{"OS::Neutron::FloatingIP", "floating_network", "OS::Neutron::Router", "external_gateway_info.network"},
	{"OS::Neutron::ExtraRoute", "router_id", "OS::Neutron::RouterInterface", "router"},
	{"OS::Neutron::ExtraRoute", "router_id", "OS::Neutron::RouterGateway", "router_id"},
	{"OS::Neutron::ExtraRouteSet", "router", "OS::Neutron::RouterInterface", "router"},
}

func addImpliedEdges(s *stack, vertices map[*resource]*vertex) {
	for _, link := range implied {
		junctions := junctionsOf(s, vertices, link.to, link.toPath)
		for _, r := range s.resources {
			if !r.is(link.from) {
				continue
			}
			if key := r.peek(link.fromPath); key.Is(value.String) {
				vertices[r].link(junctions[key.Str], r)
			}
		}
	}
	// A server waits for the subnets of its networks, and for those that it cannot tell apart from them.
	subnets, anySubnet := junctionsOf(s, vertices, "OS::Neutron::Subnet", "network"), &vertex{}
	for _, network := range slices.Sorted(maps.Keys(subnets)) {
		anySubnet.edges = append(anySubnet.edges, subnets[network].edges...)
	}
	for _, r := range s.resources {
		if !r.is("OS::Nova::Server") {
			continue
		}
		for _, nic := range r.peek("networks").Elements() {
			vertices[r].link(subnets[""], r)
			if network := nic.Get("network"); network.Truthy() {
				vertices[r].link(subnets[network.Str], r)
			} else if network.Falsy() && nic.Kind == value.Map {
				vertices[r].link(anySubnet, r)
			}
		}
	}
}

func (v *vertex) link(junction *vertex, cause *resource) {
	if junction != nil {
		v.edges = append(v.edges, edge{junction, cause.name.Pos})
	}
}

// junctionsOf groups the resources of a type by the value of a property.
func junctionsOf(s *stack, vertices map[*resource]*vertex, typeName, path string) map[string]*vertex {
	junctions := map[string]*vertex{}
	for _, r := range s.resources {
		if !r.is(typeName) {
			continue
		}
		if key := r.peek(path); key.Is(value.String) {
			junctions[key.Str] = cmp.Or(junctions[key.Str], &vertex{})
			junctions[key.Str].link(vertices[r], r)
		}
	}
	return junctions
}

// peek returns a property, or a key of one after a dot, without reporting its faults.
func (r *resource) peek(path string) *value.Node {
	if r.properties() == nil {
		return nil
	}
	name, key, nested := strings.Cut(path, ".")
	if nested {
		return r.props.Peek(name).Get(key)
	}
	return r.props.Peek(name)
}
