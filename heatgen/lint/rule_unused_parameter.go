package lint

import "github.com/stoker-k8s/stoker/heatgen/internal/value"

func unusedParameterRule() rule {
	return rule{
		name:     "unused-parameter",
		doc:      "Warns of a parameter that nothing reads. Nested templates are spared, because several may have to share one set of parameters.",
		template: checkUnusedParameters,
	}
}

func checkUnusedParameters(p reporter, t *template) {
	if !t.isRoot {
		return
	}
	used, computedName := map[string]bool{}, false
	t.eachMap(func(m *value.Node) {
		if name := parameterRead(m); name != nil {
			used[name.Str], computedName = true, computedName || name.Kind == value.Map
		}
	})
	for _, declared := range t.parameters {
		if !used[declared.Name.Str] && !computedName {
			p.warnf(declared.Name.Pos, "%s is not used", declared)
		}
	}
}
