package lint

import (
	"cmp"

	"github.com/stoker-k8s/stoker/heatgen/internal/environment"
	"github.com/stoker-k8s/stoker/heatgen/internal/eval"
	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/param"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

// stack is a template with values for its parameters, as one pass sees it.
type stack struct {
	*checker
	pass     *pass
	template *template
	// parent is the resource that nests the stack, or nil.
	parent   *resource
	depth    int
	registry environment.Registry
	// copies is how many times the groups above will create the stack.
	copies int

	given      *value.Node
	parameters map[string]eval.Binding
	eval       *eval.Evaluator
	// definitions are all resources that are written as maps, and resources are those of them that the pass checks.
	definitions, resources []*resource
	byName                 map[string]*resource
	outputs                []output
}

// output is one that is enabled.
type output struct {
	name, value *value.Node
	calls       []eval.Call
}

func (c *checker) newStack(p *pass, t *template, parent *resource, given *value.Node) *stack {
	s := &stack{checker: c, pass: p, template: t, parent: parent, given: given, registry: c.env.Registry, copies: 1}
	if parent != nil {
		s.depth = parent.stack.depth + 1
		s.registry = parent.stack.registry.Within(parent.name.Str, parent.target.Entry)
	}
	s.parameters, s.byName = make(map[string]eval.Binding, len(t.parameters)), make(map[string]*resource, t.section("resources").Len())
	s.eval = eval.New(eval.Scope{
		Version: t.version, Parameters: s.parameters, Conditions: t.section("conditions"),
		Resource: s.lookupResource, File: c.content, Nested: parent != nil,
		Placeholders: p.imitating, Undecided: p.undecided, Budget: &p.budget, Report: c.record,
	})
	const stackCost, entryCost = 64 * fault.NodeCost, 16 * fault.NodeCost
	entries := len(t.parameters) + t.section("resources").Len() + t.section("outputs").Len()
	if !t.usable() || !s.eval.Spend(stackCost+entries*entryCost, t.root.Pos) {
		return s
	}
	s.bindParameters()
	s.addResources()
	for name, definition := range t.section("outputs").Entries() {
		var condition *value.Node
		if t.version >= eval.Newton {
			condition = definition.Get("condition")
		}
		if v := definition.Get("value"); s.checks(s.eval.Decide(condition)) && v != nil {
			s.outputs = append(s.outputs, output{name: name, value: v, calls: s.calls(v)})
		}
	}
	return s
}

// strict reports whether values are checked. Before it accepts a stack, Heat does that only at the root.
func (s *stack) strict() bool { return s.parent == nil || !s.pass.imitating }

// checks reports whether the pass looks into something whose condition has an outcome.
func (s *stack) checks(enabled eval.Truth) bool {
	return enabled == eval.True || enabled == eval.Maybe && !s.pass.imitating
}

// calls returns the calls that the pass checks within the values.
func (s *stack) calls(values ...*value.Node) []eval.Call {
	var calls []eval.Call
	for _, v := range values {
		s.eval.Calls(v, func(c eval.Call) {
			if !c.Uncertain || !s.pass.imitating {
				calls = append(calls, c)
			}
		})
	}
	return calls
}

// hint is [fault.Hint], charged to the budget.
func (s *stack) hint(word *value.Node, candidates []string) string {
	if !s.eval.Spend(fault.HintCost*len(candidates), word.Pos) {
		return ""
	}
	return fault.Hint(word, candidates)
}

// valueOf returns what a parameter is given, or else its default, or nil.
func (s *stack) valueOf(p *param.Parameter) *value.Node {
	for _, v := range []*value.Node{s.given.Get(p.Name.Str), s.env.Defaults.Get(p.Name.Str), p.Default} {
		if !v.Absent() {
			return p.Protect(v)
		}
	}
	return nil
}

func (s *stack) bindParameters() {
	var forgotten map[string][]*value.Node
	if s.pass.undecided {
		forgotten = s.template.deciders()
	}
	for _, p := range s.template.parameters {
		given := s.valueOf(p)
		_, forget := forgotten[p.Name.Str]
		var binding eval.Binding
		switch assumed := s.pass.assumed[p.Name.Str]; {
		case assumed != nil && s.parent == nil:
			binding.Value = assumed
		case given != nil && !forget && s.eval.Spend(given.Size(), given.Pos):
			var err error
			if binding.Value, err = p.Convert(given); err != nil {
				binding.Fault = &fault.Fault{Kind: fault.ParameterValue, Pos: given.Pos, Message: p.String() + " " + err.Error()}
			}
		default:
			binding.Value = p.Unknown()
			if given == nil && !s.strict() {
				binding.Fault = s.parent.missingProperty(p.Name.Str)
			}
		}
		s.parameters[p.Name.Str] = binding
	}
}

func (s *stack) addResources() {
	for name, definition := range s.template.section("resources").Entries() {
		if definition.Kind != value.Map {
			continue
		}
		r := &resource{stack: s, name: name, definition: definition, enabled: eval.True}
		if s.template.version >= eval.Newton {
			r.enabled = s.eval.Decide(definition.Get("condition"))
		}
		s.definitions, s.byName[name.Str] = append(s.definitions, r), r
		if r.enabled != eval.False {
			r.resolveType()
		}
		if s.checks(r.enabled) {
			s.resources = append(s.resources, r)
		}
	}
	// Calls may refer to any resource, so they come second.
	for _, r := range s.definitions {
		d := r.definition
		r.calls = s.calls(d.Get("properties"), d.Get("metadata"))
		r.references = r.calls
		r.calls = append(r.calls, s.calls(d.Get("update_policy"), d.Get("deletion_policy"), d.Get("external_id"))...)
	}
}

// resource returns one that exists or may exist, or nil.
func (s *stack) resource(name string) *resource {
	if r := s.byName[name]; r != nil && r.enabled != eval.False {
		return r
	}
	return nil
}

func (s *stack) lookupResource(name string) (exists, nullID bool) {
	r := s.resource(name)
	return r != nil, r != nil && r.typ != nil && r.typ.NullID
}

// keyPos returns the place of a key, or of the map if there is no such key.
func keyPos(m *value.Node, key string) value.Pos { return cmp.Or(m.Key(key), m).Pos }
