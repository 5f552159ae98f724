package lint

import (
	"cmp"
	"fmt"

	"github.com/stoker-k8s/stoker/heatgen/internal/environment"
	"github.com/stoker-k8s/stoker/heatgen/internal/eval"
	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/param"
	"github.com/stoker-k8s/stoker/heatgen/internal/props"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

// resource is a resource of a stack.
type resource struct {
	stack            *stack
	name, definition *value.Node
	enabled          eval.Truth

	// target is what the type stands for. Its name is empty if the type is not found.
	target environment.Target
	looped bool
	// typ is nil if there is no schema to be had, and provider is set if the type is a template.
	typ      *props.Type
	provider *template

	// calls are all in the definition. references are those in properties and metadata, which make dependencies.
	calls, references []eval.Call

	props, policy *props.Properties
	child         *stack
	childMade     bool
}

// typeName returns the type as it is written, or nil if that is no string.
func (r *resource) typeName() *value.Node {
	if name := r.definition.Get("type"); name.Is(value.String) && name.Str != "" {
		return name
	}
	return nil
}

func (r *resource) lookup() environment.Lookup {
	s := r.stack
	return environment.Lookup{Registry: s.registry, Resource: r.name.Str, Builtin: func(name string) bool { return s.builtin(name) != nil }}
}

func (r *resource) resolveType() {
	if name := r.typeName(); name != nil {
		lookup := r.lookup()
		r.stack.eval.Spend(r.stack.registry.Cost(), name.Pos)
		r.target, _ = lookup.Resolve(name.Str)
		r.looped = lookup.Looped
		r.typ, r.provider = r.stack.describe(r.target)
	}
}

// describe returns the schema of what a type stands for and, if that is a template, the template.
func (c *checker) describe(target environment.Target) (*props.Type, *template) {
	if !target.Template {
		return c.builtin(target.Name), nil
	}
	file := c.bundle.Files[target.Name]
	if file == nil || file.Err != nil {
		return nil, nil
	}
	t := c.template(file.Template())
	if t.asType == nil && t.usable() {
		t.asType = props.FromParameters(t.parameters, c.env.Defaults, t.section("outputs").Names())
	}
	return t.asType, t
}

// is reports whether the type stands for one of Heat's own.
func (r *resource) is(builtin string) bool { return !r.target.Template && r.target.Name == builtin }

// external reports whether the resource stands for one that exists. Heat then only looks that one up.
func (r *resource) external() bool { return r.definition.Get("external_id") != nil }

// inert reports whether Heat makes no check of the resource.
func (r *resource) inert() bool { return r.external() || r.typ != nil && r.typ.Inert }

// validated reports whether the pass makes the checks that are common to all types.
// Senlin's cluster replaces them with its own, so its faults show only when it is created.
func (r *resource) validated() bool {
	return !r.inert() && (!r.stack.pass.imitating || !r.is("OS::Senlin::Cluster"))
}

// properties returns nil if there is nothing to check them against, or they are no plain map.
func (r *resource) properties() *props.Properties {
	if r.props == nil && r.typ != nil && !r.inert() {
		r.props = r.section("properties", r.typ.Properties)
		if r.props != nil && r.is("OS::Heat::Value") {
			if name := r.props.Get("type"); name != nil {
				r.props.Schema = r.props.Schema.WithKind("value", param.KindOf(name.Str))
			}
		}
		if r.provider != nil {
			r.concealHiddenProperties()
		}
	}
	return r.props
}

func (r *resource) updatePolicy() *props.Properties {
	if r.policy == nil && r.typ != nil && !r.inert() {
		if r.policy = r.section("update_policy", r.typ.UpdatePolicy); r.policy != nil {
			r.policy.Owner = "the update_policy of " + r.policy.Owner
		}
	}
	return r.policy
}

func (r *resource) section(key string, schema *props.Schema) *props.Properties {
	s, written := r.stack, r.definition.Get(key)
	if written != nil && (written.Kind != value.Map || s.eval.IsCall(written)) {
		return nil
	}
	return &props.Properties{
		Schema: schema, Written: written, Owner: r.typeName().Str, Evaluator: s.eval, Waits: s.waits,
		Pos: cmp.Or(r.definition.Key(key), r.name).Pos,
	}
}

func (r *resource) concealHiddenProperties() {
	for _, p := range r.provider.parameters {
		if written := r.definition.Get("properties"); p.Hidden {
			r.stack.conceal(written.Key(p.Name.Str))
			r.stack.conceal(written.Get(p.Name.Str))
		}
	}
}

// waits reports whether Heat puts off checking a value because it refers to a resource.
func (s *stack) waits(written *value.Node) (waits bool) {
	if s.pass.imitating {
		s.eval.Calls(written, func(c eval.Call) {
			waits = waits || c.Name == "get_attr" || c.Name == "get_resource" || c.Name == "Ref" && c.Target() != nil
		})
	}
	return waits
}

func (r *resource) missingProperty(name string) *fault.Fault {
	return &fault.Fault{
		Kind: fault.RequiredProperty, Pos: r.props.Pos,
		Message: fmt.Sprintf("%s needs the property %q", r.props.Owner, name),
	}
}

// dependency is a resource's need of another.
type dependency struct {
	on *resource
	// pos is the place that causes it.
	pos value.Pos
	// uncertain tells that it holds only under a condition that is open.
	uncertain bool
}

// dependsOn returns the names under depends_on.
func (r *resource) dependsOn() []*value.Node {
	names := r.definition.Get("depends_on")
	if names.Is(value.String) {
		return []*value.Node{names}
	}
	return names.Elements()
}

// dependencies returns those that the template spells out.
func (r *resource) dependencies() []dependency {
	var dependencies []dependency
	add := func(name *value.Node, uncertain bool) {
		if name.Is(value.String) && r.stack.resource(name.Str) != nil && !r.external() {
			dependencies = append(dependencies, dependency{on: r.stack.resource(name.Str), pos: name.Pos, uncertain: uncertain})
		}
	}
	for _, name := range r.dependsOn() {
		add(name, false)
	}
	for _, c := range r.references {
		add(c.Target(), c.Uncertain)
	}
	return dependencies
}
