package lint

import "github.com/stoker-k8s/stoker/heatgen/internal/fault"

func conditionRule() rule {
	return rule{
		name: fault.Condition,
		doc:  "A condition must exist, come out as a boolean, use only condition functions, and not depend on itself.",
		stack: func(_ reporter, s *stack) {
			for name, definition := range s.template.section("conditions").Entries() {
				s.eval.CheckDefinition(name, definition)
				if !s.pass.imitating {
					s.eval.Decide(name) // Heat evaluates only those that are used
				}
			}
		},
	}
}
