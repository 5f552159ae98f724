package lint

import "github.com/stoker-k8s/stoker/heatgen/internal/fault"

func functionRule() rule {
	return rule{
		name:  fault.Function,
		doc:   "A function must exist in the template's version and get arguments of the right shape and type.",
		stack: checkFunctions,
	}
}

// checkFunctions leaves properties to be evaluated by the rules that read them.
func checkFunctions(_ reporter, s *stack) {
	for _, r := range s.definitions {
		validated := s.checks(r.enabled) && r.validated()
		for _, c := range r.calls {
			if validated {
				c.Validate()
			} else {
				c.CheckShape()
			}
		}
		if metadata := r.definition.Get("metadata"); validated && metadata != nil && !s.pass.imitating {
			s.eval.Eval(metadata)
		}
	}
	for _, o := range s.outputs {
		for _, c := range o.calls {
			c.Validate()
		}
		if !s.pass.imitating {
			s.eval.Eval(o.value)
		}
	}
}
