// Package props converts and checks the properties of a resource against their schema.
package props

import (
	"slices"
	"sync"

	"github.com/stoker-k8s/stoker/heatgen/internal/constraint"
	"github.com/stoker-k8s/stoker/heatgen/internal/param"
	"github.com/stoker-k8s/stoker/heatgen/internal/parse"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

// Type is a resource type.
type Type struct {
	// Properties and UpdatePolicy are of kind Map.
	Properties, UpdatePolicy *Schema
	Attributes               []string
	// Retired is set for a type that is deprecated, or hidden from Heat's lists.
	Retired bool
	// DynamicAttributes tells that Heat takes any name for an attribute.
	DynamicAttributes bool
	// NullID tells that get_resource gives null until the resource exists. Otherwise it gives the name.
	NullID    bool
	Snapshots bool
	// Inert is set for a type that takes any properties and does nothing.
	Inert   bool
	Neutron bool
}

// Schema describes a property.
type Schema struct {
	Name string
	// Kind is Float for any number, and Unknown if anything will do.
	Kind                             value.Kind
	Required, Unimplemented, Retired bool
	Default                          *value.Node
	Constraints                      []*constraint.Constraint
	// Fields are the keys of a map, if they are fixed. Item describes the items of a list.
	Fields []*Schema
	Item   *Schema

	// parameter is set if the property is a parameter of a nested template.
	parameter *param.Parameter
	// renamedFrom is the path, from the enclosing map, of an older name that still works.
	renamedFrom []string
	// ignored marks a property that is dropped, or read through its newer name.
	ignored bool
	byName  map[string]*Schema
	// place is the index among the fields of the enclosing map, and key the name as a node.
	place int
	key   *value.Node
}

// Field returns the schema of a key, or nil.
func (s *Schema) Field(name string) *Schema { return s.byName[name] }

func (s *Schema) add(field *Schema) {
	if s.byName == nil {
		s.byName = map[string]*Schema{}
	}
	field.place, field.key = len(s.Fields), value.NewString(field.Name, value.Pos{})
	s.Fields, s.byName[field.Name] = append(s.Fields, field), field
}

// WithKind returns a copy of the map's schema in which one field has another kind.
func (s *Schema) WithKind(name string, kind value.Kind) *Schema {
	changed := &Schema{Kind: s.Kind}
	for _, field := range s.Fields {
		copied := *field
		if field.Name == name {
			copied.Kind = kind
		}
		changed.add(&copied)
	}
	return changed
}

// FromParameters returns the type of a nested template. A parameter is required unless it or defaults has a default.
func FromParameters(parameters []*param.Parameter, defaults *value.Node, outputs []string) *Type {
	t := &Type{
		Properties: &Schema{Kind: value.Map}, UpdatePolicy: &Schema{Kind: value.Map},
		Attributes: append(outputs, "show"), DynamicAttributes: true,
	}
	for _, p := range parameters {
		hasDefault := p.Default != nil
		if override := defaults.Get(p.Name.Str); override != nil {
			hasDefault = !override.Absent()
		}
		unsuited := func(c *constraint.Constraint) bool { return p.Kind == value.Unknown || !c.Suits(p.Kind) }
		t.Properties.add(&Schema{
			Name: p.Name.Str, Kind: p.Kind, Required: !hasDefault, parameter: p,
			Constraints: slices.DeleteFunc(slices.Clone(p.Constraints), unsuited),
		})
	}
	return t
}

var decoded sync.Map // description to *Type

// Decode reads a description from package schema. Each is read once.
func Decode(description string) *Type {
	if t, ok := decoded.Load(description); ok {
		return t.(*Type)
	}
	n := parse.JSON(description, value.Pos{})
	t := &Type{
		Properties:        decodeFields(&Schema{Kind: value.Map}, n.Get("properties")),
		UpdatePolicy:      decodeFields(&Schema{Kind: value.Map}, n.Get("update_policy")),
		Attributes:        n.Get("attributes").Names(),
		Retired:           retired(n),
		DynamicAttributes: n.Get("dynamic_attributes").Truthy(),
		NullID:            n.Get("null_reference").Truthy(),
		Snapshots:         n.Get("snapshots").Truthy(),
		Inert:             n.Get("inert").Truthy(),
		Neutron:           n.Get("neutron").Truthy(),
	}
	for _, rule := range n.Get("translations").Elements() {
		t.Properties.translate(rule)
	}
	decoded.Store(description, t)
	return t
}

func retired(n *value.Node) bool {
	status := n.Get("support_status").Get("status")
	return status != nil && (status.Str == "HIDDEN" || status.Str == "DEPRECATED")
}

func decodeFields(into *Schema, fields *value.Node) *Schema {
	for name, field := range fields.Entries() {
		into.add(decodeSchema(name.Str, field))
	}
	return into
}

func decodeSchema(name string, n *value.Node) *Schema {
	s := &Schema{
		Name: name, Kind: decodeKind(n.Get("type")), Retired: retired(n),
		Required: n.Get("required").Truthy(), Unimplemented: n.Get("unimplemented").Truthy(),
	}
	if given := n.Get("default"); !given.Absent() {
		s.Default = given
	}
	for _, entry := range n.Get("constraints").Elements() {
		// A cloud may have constraints that stoker cannot read or does not know. They are left to the cloud.
		if c, err := constraint.Parse(entry, true); err == nil && c.Check(&value.Node{}, s.Kind) == nil {
			s.Constraints = append(s.Constraints, c)
		}
	}
	if item := n.Get("schema").Get("*"); item != nil {
		s.Item = decodeSchema("", item)
		return s
	}
	return decodeFields(s, n.Get("schema"))
}

func decodeKind(name *value.Node) value.Kind {
	if name == nil {
		return value.Unknown
	}
	return map[string]value.Kind{
		"string": value.String, "integer": value.Int, "number": value.Float,
		"boolean": value.Bool, "list": value.List, "map": value.Map,
	}[name.Str]
}

// translate applies one of Heat's rules that rename or drop a property.
func (s *Schema) translate(rule *value.Node) {
	parent, target := s, s
	for _, step := range rule.Get("path").Split(".").Items {
		if target.Item != nil {
			target = target.Item
		}
		if parent, target = target, target.Field(step.Str); target == nil {
			return
		}
	}
	for _, step := range rule.Get("from").Elements() {
		target.renamedFrom = append(target.renamedFrom, step.Str)
	}
	if target.renamedFrom == nil {
		target.ignored = true
	} else if old := parent.Field(target.renamedFrom[0]); old != nil {
		old.ignored = true
	}
}
