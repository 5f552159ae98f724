package lint

import (
	"iter"

	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/props"
)

func unknownPropertyRule() rule {
	return rule{
		name: fault.UnknownProperty,
		doc:  "A property, or a key within one, must be one that the type or the nested template has.",
		stack: func(_ reporter, s *stack) {
			for section := range s.schemaSections(true) {
				section.CheckNames()
			}
		},
	}
}

// schemaSections yields the properties and update policies that the pass holds against their schemas.
// Unless it is only for their names, that leaves out the properties of a stack that is not strict.
func (s *stack) schemaSections(namesOnly bool) iter.Seq[*props.Properties] {
	return func(yield func(*props.Properties) bool) {
		for _, r := range s.resources {
			if !r.validated() || s.halted {
				continue
			}
			if section := r.properties(); section != nil && (namesOnly || s.strict()) && !yield(section) {
				return
			}
			if r.definition.Get("update_policy") != nil && r.updatePolicy() != nil && !yield(r.policy) {
				return
			}
		}
	}
}
