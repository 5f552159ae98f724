package props

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/stoker-k8s/stoker/heatgen/internal/constraint"
	"github.com/stoker-k8s/stoker/heatgen/internal/eval"
	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

// Properties are those of one resource. As in Heat, each is evaluated when it is first read.
type Properties struct {
	Schema *Schema
	// Written is the map in the template, or nil.
	Written *value.Node
	// Owner names the type for messages, and Pos is where a missing property is reported.
	Owner     string
	Pos       value.Pos
	Evaluator *eval.Evaluator
	// Waits reports whether a value refers to a resource. Heat then checks only its type.
	Waits func(written *value.Node) bool

	// read holds what Get has given, by the place of the field in the schema.
	read []*value.Node
}

// Get returns a property converted to its type, or its default, or nil. A faulty one is reported, and Unknown.
func (p *Properties) Get(name string) *value.Node {
	field := p.Schema.Field(name)
	if field == nil {
		return nil
	}
	slot := p.slot(field)
	if *slot == nil {
		*slot = p.resolve(field, false)
	}
	return *slot
}

// Peek is Get for when Heat passes over a faulty property.
func (p *Properties) Peek(name string) (v *value.Node) {
	field := p.Schema.Field(name)
	if field == nil {
		return nil
	}
	if v = *p.slot(field); v == nil {
		p.Evaluator.ReportingTo(fault.Discard, func() { v = p.resolve(field, false) })
	}
	return v
}

func (p *Properties) slot(field *Schema) **value.Node {
	if p.read == nil {
		p.read = make([]*value.Node, len(p.Schema.Fields))
	}
	return &p.read[field.place]
}

// CheckNames reports the properties that the type does not have.
func (p *Properties) CheckNames() { p.converter(true).checkNames(p.Schema, p.Written, "") }

// CheckRequired reports the required properties that are not written.
func (p *Properties) CheckRequired() {
	for _, field := range p.Schema.Fields {
		if field.Required && !field.ignored && p.Written.Get(field.Name) == nil {
			p.Get(field.Name)
		}
	}
}

// CheckValues evaluates the properties that are written, and reports those that break their schema.
func (p *Properties) CheckValues() {
	for _, field := range p.Schema.Fields {
		written := p.Written.Get(field.Name)
		if written == nil && field.renamedFrom != nil {
			written = p.Written.Get(field.renamedFrom[0])
		}
		if written != nil && !field.ignored {
			*p.slot(field) = p.resolve(field, !p.Waits(written))
		}
	}
}

func (p *Properties) converter(strict bool) converter {
	return converter{owner: p.Owner, strict: strict, e: p.Evaluator, report: p.Evaluator.Report}
}

func (p *Properties) resolve(field *Schema, strict bool) *value.Node {
	if !field.Required && field.Default == nil && field.renamedFrom == nil && p.Written.Get(field.Name) == nil {
		return nil
	}
	evaluated := func(name string) *value.Node {
		if written := p.Written.Get(name); written != nil {
			return p.Evaluator.Eval(written)
		}
		return nil
	}
	c := p.converter(strict)
	if field.renamedFrom == nil {
		return c.field(field, evaluated, "", p.Pos)
	}
	// An older name at the top is read as a property, which turns a pending id into "" and so makes it count as given.
	return c.field(field, func(name string) *value.Node {
		v := evaluated(name)
		if old := p.Schema.Field(name); name != field.Name && old != nil && v != nil && v.Kind != value.Omitted {
			return c.convert(old, v, name)
		}
		return v
	}, "", p.Pos)
}

// converter converts evaluated values. Unless it is strict, it applies no constraints and lets unknown keys pass.
type converter struct {
	owner  string
	strict bool
	e      *eval.Evaluator
	report fault.Sink
}

func (c converter) checkNames(s *Schema, m *value.Node, prefix string) {
	for key := range m.Entries() {
		switch field := s.Field(key.Str); {
		case field == nil:
			var names []string
			for _, f := range s.Fields {
				if !f.Retired {
					names = append(names, f.Name)
				}
			}
			if !c.e.Spend(fault.HintCost*len(names), key.Pos) {
				return
			}
			place := c.owner + " has no property"
			if prefix != "" {
				place = fmt.Sprintf("property %q has no key", strings.TrimSuffix(prefix, "."))
			}
			c.report.Reportf(fault.UnknownProperty, key.Pos, "%s %s%s", place, key.Describe(), fault.Hint(key, names))
		case field.Unimplemented:
			c.report.Reportf(fault.UnknownProperty, key.Pos, "Heat does not implement property %q of %s", prefix+key.Str, c.owner)
		}
	}
}

// field returns one key of a map whose items get gives, or nil if it has no value.
func (c converter) field(s *Schema, get func(name string) *value.Node, prefix string, mapPos value.Pos) *value.Node {
	if s.ignored {
		return nil
	}
	v := get(s.Name)
	if v.Is(value.Omitted) {
		v = nil
	}
	if s.renamedFrom != nil {
		old := get(s.renamedFrom[0])
		for _, step := range s.renamedFrom[1:] {
			old = old.Get(step)
		}
		if old.Truthy() && v.Truthy() {
			c.report.Reportf(fault.PropertyValue, old.Pos, "%q is an older name of %q; give only one",
				prefix+strings.Join(s.renamedFrom, "."), prefix+s.Name)
		}
		if !old.Absent() && old.Kind != value.Omitted {
			c.strict = c.strict && v != nil
			v = old
		}
	}
	switch {
	case v != nil:
		return c.convert(s, v, prefix+s.Name)
	case s.Default != nil:
		c.strict = false
		return c.convert(s, &value.Node{Kind: value.Null, Pos: mapPos}, prefix+s.Name)
	case s.Required:
		c.report.Reportf(fault.RequiredProperty, mapPos, "%s needs the property %q", c.owner, prefix+s.Name)
		return &value.Node{Optional: true, Pos: mapPos}
	default:
		return nil
	}
}

func (c converter) convert(s *Schema, v *value.Node, path string) *value.Node {
	if s.parameter != nil {
		v = s.parameter.Protect(v)
	}
	converted, wanted := coerce(s, v)
	if converted == nil {
		c.report.Reportf(fault.PropertyValue, v.Pos, "property %q must be %s, not %s%s", path, wanted, v.Describe(), mismatchHint(s, v))
		return value.NewUnknown(value.Unknown, v.Pos)
	}
	converted = c.children(s, converted, path)
	if !c.strict {
		return converted
	}
	for _, rule := range s.Constraints {
		if !c.e.Spend(converted.Size()+rule.Args.Size(), v.Pos) {
			break
		}
		if err := rule.Check(converted, s.Kind); err != nil {
			constraint.Report(c.report, fault.PropertyValue, v.Pos, fmt.Sprintf("property %q", path), err)
			return value.NewUnknown(s.Kind, v.Pos)
		}
	}
	return converted
}

func (c converter) children(s *Schema, v *value.Node, path string) *value.Node {
	switch {
	case v.Kind == value.List && s.Item != nil && c.e.Spend(fault.NodeCost*len(v.Items), v.Pos):
		i := -1
		return v.Rebuild(func(item *value.Node) *value.Node {
			i++
			return c.convert(s.Item, item, path+"["+strconv.Itoa(i)+"]")
		})
	case v.Kind == value.Map && s.Fields != nil && c.e.Spend(fault.NodeCost*len(s.Fields), v.Pos):
		prefix := path + "."
		if c.strict {
			c.checkNames(s, v, prefix)
		}
		converted := value.NewMap(v.Pos)
		for _, field := range s.Fields {
			if item := c.field(field, v.Get, prefix, v.Pos); item != nil {
				converted.Set(field.key, item)
			}
		}
		return converted
	default:
		return v
	}
}
