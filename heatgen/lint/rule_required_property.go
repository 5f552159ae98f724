package lint

import "github.com/stoker-k8s/stoker/heatgen/internal/fault"

func requiredPropertyRule() rule {
	return rule{
		name: fault.RequiredProperty,
		doc:  "A required property, or a parameter of a nested template that has no default, must be given.",
		stack: func(_ reporter, s *stack) {
			for section := range s.schemaSections(false) {
				section.CheckRequired()
			}
		},
	}
}
