package lint

import (
	"slices"

	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/props"
	"github.com/stoker-k8s/stoker/heatgen/internal/typerule"
)

func typeRuleRule() rule {
	return rule{
		name: fault.TypeRule,
		doc:  "Properties must go together as the type demands: some exclude each other, and some need others.",
		stack: func(_ reporter, s *stack) {
			for _, r := range s.resources {
				if r.provider == nil && r.properties() != nil && r.updatePolicy() != nil && !s.halted {
					typerule.Check(typerule.Resource{
						Type: r.target.Name, Neutron: r.typ.Neutron, Strict: s.strict(),
						Properties: r.props, UpdatePolicy: r.policy, Metadata: r.definition.Get("metadata"),
						Sibling: s.sibling, DependsOn: r.refersTo,
					})
				}
			}
		},
	}
}

func (s *stack) sibling(name string) (*props.Properties, bool) {
	r := s.resource(name)
	if r == nil || !s.checks(r.enabled) {
		return nil, r != nil
	}
	return r.properties(), true
}

func (r *resource) refersTo(name string) bool {
	return slices.ContainsFunc(r.dependencies(), func(d dependency) bool { return d.on.name.Str == name })
}
