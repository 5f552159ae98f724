package lint

import "github.com/stoker-k8s/stoker/heatgen/internal/fault"

func propertyValueRule() rule {
	return rule{
		name: fault.PropertyValue,
		doc:  "A property must be of its type, and within its range, its allowed values or its format (CIDR, IP, MAC, DNS name, cron, time).",
		stack: func(_ reporter, s *stack) {
			for section := range s.schemaSections(false) {
				section.CheckValues()
			}
		},
	}
}
