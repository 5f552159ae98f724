package lint

import (
	"strings"

	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func listenerSwitchRule() rule {
	return rule{
		name: "listener-switch",
		doc: "Warns of a pool that picks one of two conditional listeners on the same port. " +
			"When the condition changes, Heat creates the new listener while the old one holds the port, and the update hangs.",
		template: func(p reporter, t *template) {
			resources := t.section("resources")
			for name, pool := range resources.Entries() {
				choice := pool.Get("properties").Get("listener")
				if args := choice.Get("if").Elements(); len(args) == 3 && isBalancerType(pool, "Pool") {
					a, b := conditionalListener(resources, args[1]), conditionalListener(resources, args[2])
					if a != nil && b != nil && a != b && sameProperty(a, b, "protocol_port") && sameProperty(a, b, "loadbalancer") {
						p.warnf(choice.Pos, "pool %q switches between two listeners on one port, which hangs an update; "+
							"keep one listener and put the condition on its properties", name.Str)
					}
				}
			}
		},
	}
}

// isBalancerType goes by the end of the name, because templates often map these types through the registry.
func isBalancerType(definition *value.Node, suffix string) bool {
	name := definition.Get("type")
	return name != nil && strings.HasSuffix(name.Str, "::"+suffix)
}

// conditionalListener returns the definition that a get_resource leads to, if it is such a listener.
func conditionalListener(resources, reference *value.Node) *value.Node {
	if name := reference.Get("get_resource"); name != nil {
		if definition := resources.Get(name.Str); isBalancerType(definition, "Listener") && definition.Get("condition") != nil {
			return definition
		}
	}
	return nil
}

func sameProperty(a, b *value.Node, name string) bool {
	first, second := a.Get("properties").Get(name), b.Get("properties").Get(name)
	return first != nil && second != nil && first.Text() == second.Text()
}
