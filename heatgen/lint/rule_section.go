package lint

import (
	"github.com/stoker-k8s/stoker/heatgen/internal/eval"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func sectionRule() rule {
	return rule{
		name:     "section",
		doc:      "A template has only the sections of its version, each of the right type.",
		template: checkSections,
	}
}

func checkSections(p reporter, t *template) {
	if !t.usable() {
		return
	}
	maps := []string{"parameters", "resources", "outputs", "conditions"}
	p.unknownKeys(t.root, "a template", append(maps, versionKey, "description", "parameter_groups")...)
	for _, name := range maps {
		switch section := t.root.Get(name); {
		case section == nil:
		case t.section(name) == nil:
			p.errorf(keyPos(t.root, name), "%s need %s %s or later", name, versionKey, eval.Newton)
		case section.Kind != value.Map && (section.Truthy() || name == "conditions"):
			p.errorf(keyPos(t.root, name), "%s must be a map, not %s", name, section.Kind)
		}
	}
}
