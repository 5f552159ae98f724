package lint

import (
	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func parameterGroupRule() rule {
	return rule{
		name:     "parameter-group",
		doc:      "A parameter group lists declared parameters, and none is in two groups.",
		template: checkParameterGroups,
	}
}

func checkParameterGroups(p reporter, t *template) {
	groups, declared := t.section("parameter_groups"), t.section("parameters")
	if groups.Truthy() && groups.Kind != value.List {
		p.errorf(groups.Pos, "parameter_groups must be a list, not %s", groups.Kind)
	}
	const mostHints = 100
	grouped, names, hints := map[string]bool{}, declared.Names(), 0
	for _, group := range groups.Elements() {
		if !group.Get("parameters").Is(value.List) {
			p.errorf(keyPos(group, "parameters"), "a parameter group needs a list of parameters")
		}
		for _, name := range group.Get("parameters").Elements() {
			// The pseudo parameters may be listed, but for the stack's name.
			known := declared.Get(name.Str) != nil || name.Str == "OS::stack_id" || name.Str == "OS::project_id"
			if !known || name.Kind != value.String {
				if hints++; hints > mostHints {
					names = nil
				}
				p.errorf(name.Pos, "there is no parameter %s%s", name.Describe(), fault.Hint(name, names))
			} else if grouped[name.Str] {
				p.errorf(name.Pos, "parameter %s is in a group already", name.Describe())
			}
			grouped[name.Str] = true
		}
	}
}
