package lint

import (
	"github.com/stoker-k8s/stoker/heatgen/internal/eval"
	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
)

func outputRule() rule {
	return rule{
		name:     "output",
		doc:      "An output is a map with a value. Heat refuses other keys than description and condition in a nested template.",
		template: checkOutputs,
	}
}

func checkOutputs(p reporter, t *template) {
	keys := []string{"value", "description"}
	if t.version >= eval.Newton {
		keys = append(keys, "condition")
	}
	onKeys := p
	if t.isRoot {
		onKeys.sink = func(f fault.Fault) { f.Mild = true; p.sink(f) }
	}
	for name, definition := range t.section("outputs").Entries() {
		if definition.Get("value") == nil {
			p.errorf(name.Pos, "output %s must be a map with a value", name.Describe())
		}
		onKeys.unknownKeys(definition, "an output", keys...)
	}
}
