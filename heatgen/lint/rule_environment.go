package lint

import "github.com/stoker-k8s/stoker/heatgen/internal/fault"

func environmentRule() rule {
	return rule{
		name: fault.Environment,
		doc:  "An environment has only known sections, none of them empty, with valid hooks and merge strategies.",
		once: func(p reporter, c *checker) { p.adopt(c.envFaults) },
	}
}
