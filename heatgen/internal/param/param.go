// Package param reads the parameters that a template declares, and gives them their values.
package param

import (
	"fmt"
	"slices"

	"github.com/stoker-k8s/stoker/heatgen/internal/constraint"
	"github.com/stoker-k8s/stoker/heatgen/internal/eval"
	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/parse"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

// Parameter is a declaration.
type Parameter struct {
	Name *value.Node
	// Kind is Float for a number, List for a comma_delimited_list, Map for json, and Unknown if the type is faulty.
	Kind value.Kind
	// Default is nil if there is none.
	Default     *value.Node
	Hidden      bool
	Constraints []*constraint.Constraint
}

var (
	typeNames = []string{"string", "number", "comma_delimited_list", "json", "boolean"}
	typeKinds = []value.Kind{value.String, value.Float, value.List, value.Map, value.Bool}
	keys      = []string{"type", "description", "default", "constraints", "hidden", "label", "immutable", "schema", "tags"}
)

// Parse reads a declaration. It reports what is wrong with it and keeps the rest.
func Parse(name, declaration *value.Node, version eval.Version, report fault.Sink) *Parameter {
	p := &Parameter{Name: name, Hidden: declaration.Get("hidden").Truthy()}
	if declaration.Kind != value.Map {
		report.Reportf(fault.Parameter, name.Pos, "%s must be a map with a type, not %s", p, declaration.Kind)
		return p
	}
	report.UnknownKeys(fault.Parameter, declaration, "a parameter", keys...)
	if tags := declaration.Key("tags"); tags != nil && version < eval.Queens {
		report.Reportf(fault.Parameter, tags.Pos, "tags need heat_template_version %s or later", eval.Queens)
	} else if tags != nil && !declaration.Get("tags").Is(value.List) {
		report.Reportf(fault.Parameter, tags.Pos, "tags must be a list")
	}
	if given := declaration.Get("default"); !given.Absent() {
		p.Default = p.Protect(given)
	}
	p.parseType(declaration.Get("type"), report)
	p.parseConstraints(declaration.Get("constraints"), version, report)
	return p
}

func (p *Parameter) String() string { return fmt.Sprintf("parameter %q", p.Name.Str) }

// Protect marks a value as secret if the parameter is hidden.
func (p *Parameter) Protect(v *value.Node) *value.Node {
	if p.Hidden {
		return v.Hide()
	}
	return v
}

func (p *Parameter) parseType(name *value.Node, report fault.Sink) {
	if name == nil {
		report.Reportf(fault.Parameter, p.Name.Pos, "%s has no type", p)
		return
	}
	if p.Kind = KindOf(name.Str); p.Kind == value.Unknown {
		report.Reportf(fault.Parameter, name.Pos, "%s is no type of parameter%s", name.Describe(), fault.Choices(name, typeNames))
	}
}

// KindOf returns the kind that the name of a parameter's type stands for, or Unknown.
func KindOf(typeName string) value.Kind {
	if i := slices.Index(typeNames, typeName); i >= 0 {
		return typeKinds[i]
	}
	return value.Unknown
}

func (p *Parameter) parseConstraints(list *value.Node, version eval.Version, report fault.Sink) {
	if !list.Absent() && list.Kind != value.List {
		report.Reportf(fault.Parameter, list.Pos, "constraints must be a list, not %s", list.Kind)
	}
	for _, entry := range list.Elements() {
		if entry.Kind != value.Map {
			report.Reportf(fault.Parameter, entry.Pos, "a constraint must be a map, not %s", entry.Kind)
			continue
		}
		if report.UnknownKeys(fault.Parameter, entry, "a constraint", constraint.Length, constraint.Range, constraint.Modulo,
			constraint.AllowedValues, constraint.AllowedPattern, constraint.Custom, "description") {
			continue
		}
		if c, err := constraint.Parse(entry, version >= eval.Ocata); err != nil {
			report.Reportf(fault.Parameter, entry.Pos, "%v", err)
		} else {
			p.Constraints = append(p.Constraints, c)
		}
	}
}

// CheckDefault reports constraints that do not suit the type, and a default that breaks one.
// Heat does so whether the default is used or not, but leaves out custom constraints.
func (p *Parameter) CheckDefault(defaultValue *value.Node, report fault.Sink) {
	if p.Kind == value.Unknown {
		return
	}
	if defaultValue != nil && p.Kind == value.List {
		list, err := p.Convert(defaultValue)
		if err != nil {
			report.Reportf(fault.ParameterValue, defaultValue.Pos, "%s %v", p, err)
		} else if defaultValue.Kind == value.String {
			list = defaultValue.Split(",") // here the empty string has one item
		}
		defaultValue = list
	}
	for _, c := range p.Constraints {
		if !c.Suits(p.Kind) {
			report.Reportf(fault.Parameter, c.Args.Pos, "%s cannot constrain %s, which is %s", c.Kind, p, p.Kind)
		} else if defaultValue != nil && c.Kind != constraint.Custom {
			p.check(c, defaultValue, report)
		}
	}
}

// CheckValue reports a value that the parameter does not take.
func (p *Parameter) CheckValue(given *value.Node, report fault.Sink) {
	converted, err := p.Convert(given)
	if err != nil {
		report.Reportf(fault.ParameterValue, given.Pos, "%s %v", p, err)
		return
	}
	if p.Kind == value.List || p.Kind == value.Map {
		given = converted
	}
	for _, c := range p.Constraints {
		if p.Kind != value.Unknown && c.Suits(p.Kind) {
			p.check(c, given, report)
		}
	}
}

func (p *Parameter) check(c *constraint.Constraint, v *value.Node, report fault.Sink) {
	if err := c.Check(v, p.Kind); err != nil {
		constraint.Report(report, fault.ParameterValue, v.Pos, p.String(), err)
	}
}

// Unknown returns what get_param gives if the value is not known.
func (p *Parameter) Unknown() *value.Node {
	like := p.Kind
	switch p.Kind {
	case value.Map:
		like = value.Unknown // JSON can be anything
	case value.Float:
		like = value.Int // the kind of number that fits in most places
	default:
	}
	return p.Protect(value.NewUnknown(like, p.Name.Pos))
}

// Convert returns what get_param gives for a value. After an error, that is an Unknown.
func (p *Parameter) Convert(given *value.Node) (*value.Node, error) {
	converted, wanted, ok := given, "", true
	switch {
	case given.Kind == value.Unknown || p.Kind == value.Unknown:
		converted = p.Unknown()
	case p.Kind == value.String:
		converted = given.ToString()
	case p.Kind == value.Float:
		converted, ok = given.ToNumber()
		wanted = "a number"
	case p.Kind == value.Bool:
		converted, ok = given.ToBool()
		wanted = "true or false"
	case p.Kind == value.List && given.Kind == value.String:
		converted = given.CommaList()
	case p.Kind == value.List:
		converted, ok, wanted = given.Rebuild((*value.Node).ToString), given.Kind == value.List, "a list or a string with commas"
	case given.Kind == value.String && given.Str != "":
		converted, wanted = parse.JSON(given.Str, given.Pos), "JSON"
		ok = converted != nil
	}
	if !ok {
		return p.Unknown(), fmt.Errorf("must be %s, not %s", wanted, given.Describe())
	}
	if given.Secret {
		converted = converted.Hide()
	}
	return converted, nil
}

// Cost is the price of holding a value, which may be nil, against the constraints.
func (p *Parameter) Cost(v *value.Node) int {
	cost := 0
	for _, c := range p.Constraints {
		if v != nil {
			cost += fault.NodeCost + v.Size() + c.Args.Size()*max(1, len(v.Items))
		}
	}
	return cost
}
