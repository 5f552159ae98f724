package lint

import (
	"github.com/stoker-k8s/stoker/heatgen/internal/eval"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func functionVersionRule() rule {
	return rule{
		name: "function-version",
		doc:  "Warns of a function from a later HOT version. Heat takes it for a plain map, and passes it on as one.",
		template: func(p reporter, t *template) {
			if t.generated {
				return
			}
			visit := func(m *value.Node) {
				if len(m.Keys) == 1 && eval.Since(m.Keys[0].Str) > t.version && len(m.Items[0].Items) > 0 {
					p.warnf(m.Keys[0].Pos, "%s is a function only from %s %s on", m.Keys[0].Str, versionKey, eval.Since(m.Keys[0].Str))
				}
			}
			for _, section := range []string{"resources", "outputs"} {
				for _, definition := range t.section(section).Entries() {
					eachMap(definition, visit)
				}
			}
		},
	}
}
