package lint

import "github.com/stoker-k8s/stoker/heatgen/internal/fault"

func parameterValueRule() rule {
	return rule{
		name:  fault.ParameterValue,
		doc:   "A value or a default must belong to a declared parameter, and fit its type and constraints.",
		once:  checkGivenNames,
		stack: checkParameterValues,
	}
}

func checkGivenNames(p reporter, c *checker) {
	p.adopt(c.envFaults)
	declared := c.root.section("parameters")
	names := declared.Names()
	for name := range c.env.Parameters.Entries() {
		if c.root.usable() && declared.Get(name.Str) == nil && !c.halted {
			p.errorf(name.Pos, "a value is given for %q, but the template has no such parameter%s", name.Str, fault.Hint(name, names))
		}
	}
}

func checkParameterValues(p reporter, s *stack) {
	if s.parent == nil && !s.pass.imitating {
		if !s.pass.hypothetical() {
			checkUnusedDefaults(p, s)
		}
		return
	}
	for _, declared := range s.template.parameters {
		name, fallback, v := declared.Name.Str, declared.Default, s.valueOf(declared)
		if override := s.env.Defaults.Get(name); !override.Absent() && s.parent != nil {
			fallback = declared.Protect(override) // in a nested template, it takes the place of the default
		}
		if !s.eval.Spend(declared.Cost(fallback)+declared.Cost(v), declared.Name.Pos) {
			return
		}
		declared.CheckDefault(fallback, p.sink)
		switch {
		case !s.strict():
		case s.parent != nil && s.given.Get(name) != nil:
			// Its constraints were applied to it as a property.
			if f := s.parameters[name].Fault; f != nil {
				p.sink(*f)
			}
		case v != nil:
			declared.CheckValue(v, p.sink)
		case s.parent == nil && s.opts.RequireParameters:
			p.errorf(declared.Name.Pos, "%s has no default, and no value is given", declared)
		default:
			declared.CheckValue(declared.Unknown(), p.sink)
		}
	}
}

// checkUnusedDefaults reports a default of the wrong type, which Heat overlooks while a value is given.
func checkUnusedDefaults(p reporter, s *stack) {
	for _, declared := range s.template.parameters {
		if declared.Default == nil || declared.Default.Falsy() {
			continue // an empty default is a common way to ask for a value
		}
		if _, err := declared.Convert(declared.Default); err != nil {
			p.errorf(declared.Default.Pos, "the default of %s %v", declared, err)
		}
	}
}
