package lint

import "github.com/stoker-k8s/stoker/heatgen/internal/fault"

func parameterRule() rule {
	return rule{
		name: fault.Parameter,
		doc:  "A parameter has a type, known keys, and well-formed constraints that suit the type.",
		once: func(p reporter, c *checker) {
			for _, doc := range c.bundle.Nested {
				p.adoptFromTemplate(c.template(doc))
			}
		},
		template: reporter.adoptFromTemplate,
	}
}
