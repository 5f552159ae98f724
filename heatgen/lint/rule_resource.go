package lint

import (
	"slices"
	"strings"

	"github.com/stoker-k8s/stoker/heatgen/internal/eval"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func resourceRule() rule {
	return rule{
		name: "resource",
		doc:  "A resource has a type, only the keys of its version, and a name that no parameter has.",
		template: func(p reporter, t *template) {
			for name, definition := range t.section("resources").Entries() {
				checkDefinition(p, t, name, definition)
			}
		},
		stack: func(p reporter, s *stack) {
			for _, r := range s.resources {
				checkResource(p, r)
			}
		},
	}
}

// resourceKeys are the keys of a resource, with the kinds that each takes. A call is written as a map.
var resourceKeys = []struct {
	name  string
	since eval.Version
	kinds []value.Kind
}{
	{"type", eval.Icehouse, []value.Kind{value.String}},
	{"properties", eval.Icehouse, []value.Kind{value.Map}},
	{"metadata", eval.Icehouse, []value.Kind{value.Map}},
	{"depends_on", eval.Icehouse, []value.Kind{value.List, value.String}},
	{"update_policy", eval.Icehouse, []value.Kind{value.Map}},
	{"deletion_policy", eval.Icehouse, []value.Kind{value.String, value.Map}},
	{"description", eval.Icehouse, []value.Kind{value.String}},
	{"external_id", eval.Newton, []value.Kind{value.String, value.Map}},
	{"condition", eval.Newton, []value.Kind{value.String, value.Bool, value.Map}},
}

func checkDefinition(p reporter, t *template, name, definition *value.Node) {
	if definition.Kind != value.Map {
		p.errorf(name.Pos, "resource %s must be a map with a type, not %s", name.Describe(), definition.Kind)
		return
	}
	if kind := definition.Get("type"); kind == nil || kind.Is(value.String) && kind.Falsy() {
		p.errorf(name.Pos, "resource %s has no type", name.Describe())
	}
	var names []string
	for _, key := range resourceKeys {
		names = append(names, key.name)
		switch item := definition.Get(key.name); {
		case item == nil:
		case t.version < key.since:
			p.errorf(keyPos(definition, key.name), "%s needs %s %s or later", key.name, versionKey, key.since)
		case !item.MayBe(key.kinds...):
			p.errorf(keyPos(definition, key.name), "%s must be %s, not %s", key.name, key.kinds[0], item.Describe())
		}
	}
	p.unknownKeys(definition, "a resource", names...)
	for _, other := range definition.Get("depends_on").Elements() {
		if other.Kind != value.String {
			p.errorf(other.Pos, "depends_on takes the names of resources, not %s", other.Describe())
		}
	}
}

func checkResource(p reporter, r *resource) {
	s := r.stack
	if strings.Contains(r.name.Str, "/") {
		p.errorf(r.name.Pos, "the name of a resource cannot have a slash in it")
	}
	if _, taken := s.parameters[r.name.Str]; taken || slices.Contains(eval.PseudoParameters, r.name.Str) {
		p.errorf(r.name.Pos, "%s is the name of a parameter too", r.name.Describe())
	}
	if id := r.definition.Get("external_id"); id != nil {
		if id.Kind == value.Map && !s.eval.IsCall(id) {
			p.errorf(id.Pos, "external_id must be a string, not a map")
		}
		if len(r.dependsOn()) > 0 && s.eval.Eval(id).Truthy() {
			p.errorf(keyPos(r.definition, "depends_on"), "a resource with an external_id cannot have depends_on")
		}
	}
	for _, key := range []string{"properties", "update_policy"} {
		if written := r.definition.Get(key); written != nil && r.validated() && s.eval.IsCall(written) {
			p.errorf(written.Pos, "%s must be written out; Heat cannot take them from a function", key)
		}
	}
}
