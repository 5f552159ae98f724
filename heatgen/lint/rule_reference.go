package lint

import (
	"github.com/stoker-k8s/stoker/heatgen/internal/eval"
	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func referenceRule() rule {
	return rule{
		name:  fault.Reference,
		doc:   "get_resource, get_attr and depends_on must name a resource that exists, and get_param a parameter.",
		stack: checkReferences,
	}
}

// checkReferences leaves get_param to the evaluator, because Heat looks a parameter up only when it needs the value.
func checkReferences(p reporter, s *stack) {
	for _, r := range s.resources {
		if r.external() || s.halted {
			continue
		}
		for _, name := range r.dependsOn() {
			// It is no fault to wait for a resource that is disabled.
			if name.Kind == value.String && s.template.section("resources").Get(name.Str) == nil && !s.halted {
				p.errorf(name.Pos, "there is no resource %s%s", name.Describe(), s.hint(name, s.template.section("resources").Names()))
			}
		}
		for _, c := range r.calls {
			checkTarget(p, s, c)
		}
	}
	for _, o := range s.outputs {
		for _, c := range o.calls {
			if c.Name == "get_attr" || !s.pass.imitating {
				checkTarget(p, s, c)
			}
		}
	}
}

func checkTarget(p reporter, s *stack, c eval.Call) {
	name, declared := c.Target(), s.template.section("resources")
	if name == nil || name.Kind == value.Unknown && name.MayBe(value.String) || s.halted {
		return
	}
	_, isParameter := s.parameters[name.Str]
	switch {
	case name.Kind != value.String:
		p.errorf(name.Pos, "%s needs the name of a resource, not %s", c.Name, name.Describe())
	case declared.Get(name.Str) == nil && isParameter:
		p.errorf(name.Pos, "there is no resource %s; it is a parameter, so use get_param", name.Describe())
	case declared.Get(name.Str) == nil:
		p.errorf(name.Pos, "there is no resource %s%s", name.Describe(), s.hint(name, declared.Names()))
	case s.byName[name.Str] != nil && s.resource(name.Str) == nil && !c.Uncertain:
		p.errorf(name.Pos, "resource %s is disabled by its condition", name.Describe())
	}
}
