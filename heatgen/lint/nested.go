package lint

import (
	"strconv"
	"strings"

	"github.com/stoker-k8s/stoker/heatgen/internal/eval"
	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/props"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

const (
	resourceGroup    = "OS::Heat::ResourceGroup"
	autoScalingGroup = "OS::Heat::AutoScalingGroup"
	resourceChain    = "OS::Heat::ResourceChain"

	// maxDepth is where stoker gives up, however deep a cloud lets stacks nest.
	maxDepth = 32
)

// nested returns the stack within a nested template or a group, or nil. One member stands for all of a group.
func (r *resource) nested() *stack {
	if !r.childMade {
		r.childMade, r.child = true, r.makeChild()
	}
	return r.child
}

// release lets go of a nested stack that has been checked.
func (r *resource) release() { r.child = nil }

func (r *resource) makeChild() *stack {
	s := r.stack
	if r.inert() || s.depth == maxDepth || s.depth >= heatMaxDepth && !s.disabled[quota] {
		return nil
	}
	var child *stack
	switch {
	case r.provider != nil && !r.provider.usable():
		return s.newStack(s.pass, r.provider, r, nil)
	case r.properties() == nil:
		return nil
	case r.provider != nil:
		child = s.newStack(s.pass, r.provider, r, r.childParameters())
	default:
		members := r.members()
		if members == nil {
			return nil
		}
		root := value.NewMap(members.Pos)
		root.Set(value.NewString("resources", members.Pos), members)
		child = s.newStack(s.pass, &template{root: root, version: eval.Kilo, generated: true}, r, nil)
	}
	child.copies = s.copies
	if size := r.groupSize(); size.Numeric() {
		child.copies = int(min(max(size.Num, 0)*float64(s.copies), maxGroupSize))
	}
	return child
}

// nests reports whether the resource is of a type that makes a nested stack.
func (r *resource) nests() bool {
	return r.provider != nil || r.is(resourceGroup) || r.is(autoScalingGroup) || r.is(resourceChain)
}

// groupSize returns the number of members, which may be Unknown, or nil if the resource is no group.
func (r *resource) groupSize() *value.Node {
	switch p := r.properties(); {
	case p == nil:
		return nil
	case r.is(resourceGroup):
		return p.Get("count")
	case r.is(autoScalingGroup) && !p.Get("desired_capacity").Falsy():
		return p.Get("desired_capacity")
	case r.is(autoScalingGroup):
		return p.Get("min_size")
	default:
		return nil
	}
}

func (r *resource) childParameters() *value.Node {
	given := value.NewMap(r.props.Pos)
	for key := range r.props.Written.Entries() {
		v := r.props.Peek(key.Str)
		if v == nil {
			continue
		}
		if field := r.props.Schema.Field(key.Str); field.Kind == value.List && v.Kind == value.List {
			v = r.commaList(key, v)
		}
		given.Set(key, v)
	}
	return given
}

// commaList passes a list on as Heat does, which is by joining its items with commas.
func (r *resource) commaList(key, list *value.Node) *value.Node {
	var items []string
	for _, item := range list.Items {
		if list.Items[0].Kind != value.Map && !item.MayBe(value.String, value.Null) {
			fault.Sink(r.stack.record).Reportf(fault.PropertyValue, item.Pos,
				"property %q is a comma_delimited_list, so its items must be strings, not %s", key.Str, item.Describe())
		}
		if item.Kind == value.String || item.Kind == value.Null {
			items = append(items, item.Str)
		}
	}
	joined := &value.Node{Kind: value.String, Str: strings.Join(items, ","), Pos: list.Pos}
	if len(items) < len(list.Items) {
		joined = value.NewUnknown(value.List, list.Pos)
	}
	for _, item := range list.Items {
		joined.Secret = joined.Secret || item.Secret
	}
	return joined
}

// members returns the resources section that Heat makes for a group or a chain, or nil.
func (r *resource) members() *value.Node {
	p, members := r.props, value.NewMap(r.name.Pos)
	add := func(i int, definition *value.Node) {
		if name := definition.Get("type"); definition.Is(value.Map) && !name.Is(value.Unknown) && !name.Is(value.Null) {
			members.Set(value.NewString(strconv.Itoa(i), definition.Pos), r.member(definition))
		}
	}
	// Heat does not look at the member of an empty group.
	empty := r.groupSize().Falsy() && r.stack.pass.imitating
	switch {
	case r.is(resourceGroup) && !empty:
		add(0, withIndex(memberDefinition(p), p.Get("index_var")))
	case r.is(autoScalingGroup) && (!empty || p.Get("resource").Get("type") == nil):
		add(0, p.Get("resource"))
	case r.is(resourceChain):
		for i, name := range p.Get("resources").Elements() {
			definition := value.NewMap(name.Pos)
			definition.Set(value.NewString("type", name.Pos), name)
			if shared := p.Get("resource_properties"); shared != nil {
				definition.Set(value.NewString("properties", shared.Pos), shared)
			}
			add(i, definition)
		}
	}
	if members.Falsy() {
		return nil
	}
	return members
}

// memberDefinition reads resource_def. In doing so, Heat passes over parameters that are missing.
func memberDefinition(p *props.Properties) (definition *value.Node) {
	var faults []fault.Fault
	p.Evaluator.ReportingTo(func(f fault.Fault) { faults = append(faults, f) }, func() { definition = p.Get("resource_def") })
	for _, f := range faults {
		if f.Kind != fault.Reference && (f.Kind != fault.RequiredProperty || strings.Contains(f.Message, "resource_def")) {
			p.Evaluator.Report(f)
		}
	}
	return definition
}

// member keeps the keys of a definition that Heat passes on.
func (r *resource) member(definition *value.Node) *value.Node {
	member := value.NewMap(definition.Pos)
	for _, key := range []string{"type", "properties", "metadata", "deletion_policy", "update_policy"} {
		item := definition.Get(key)
		if key == "properties" && item.Is(value.Map) && r.is(resourceGroup) && !r.stack.pass.imitating {
			item = item.Rebuild(omitNull) // as Heat does when it creates the members
		}
		if item != nil {
			member.Set(definition.Key(key), item)
		}
	}
	return member
}

func omitNull(n *value.Node) *value.Node {
	if n.Kind == value.Null {
		return &value.Node{Kind: value.Omitted}
	}
	return n
}

// withIndex puts the first member's index in place of the index variable.
func withIndex(n, variable *value.Node) *value.Node {
	switch {
	case n == nil || !variable.Truthy():
		return n
	case n.Kind == value.String && strings.Contains(n.Str, variable.Str):
		indexed := n.At(n.Pos)
		indexed.Str = strings.ReplaceAll(n.Str, variable.Str, "0")
		return indexed
	default:
		return n.Rebuild(func(item *value.Node) *value.Node { return withIndex(item, variable) })
	}
}
