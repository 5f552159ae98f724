package heatgen

// ParameterType is the type of a parameter.
type ParameterType string

// The types of parameter.
const (
	StringType  ParameterType = "string"
	NumberType  ParameterType = "number"
	BooleanType ParameterType = "boolean"
	ListType    ParameterType = "comma_delimited_list"
	JSONType    ParameterType = "json"
)

// Parameter is an input of a template.
type Parameter struct {
	// Type is StringType if it is empty.
	Type        ParameterType
	Label       string
	Description string
	// Default is nil for a parameter that must be given.
	Default     Value
	Hidden      bool
	Immutable   bool
	Constraints []Constraint
	Tags        []string
	// Comment is one line of ASCII, written above the parameter. Heat ignores it.
	Comment string
}

// Param refers to a parameter. As a Value it is get_param.
type Param struct {
	call
	name string
}

// Name returns the parameter's name.
func (p Param) Name() string { return p.name }

// At reads the part of a JSON or list parameter at path.
func (p Param) At(path ...Value) Any { return GetParam(p.name, path...) }

// AddParameter declares a parameter.
func (t *Template) AddParameter(name string, p Parameter) Param {
	if p.Type == "" {
		p.Type = StringType
	}
	body := mapping{{"type", string(p.Type)}}.
		withText("label", p.Label).withText("description", p.Description).with("default", treeOf(p.Default)).
		withFlag("hidden", p.Hidden).withFlag("immutable", p.Immutable)
	if len(p.Constraints) > 0 {
		list := make([]any, len(p.Constraints))
		for i, c := range p.Constraints {
			list[i] = mapping{{c.kind, c.rule}}.withText("description", c.description)
		}
		body = body.with("constraints", list)
	}
	if len(p.Tags) > 0 {
		body = body.with("tags", Strs(p.Tags...).tree())
	}
	t.add(&t.parameters, "parameter", name, commented{p.Comment, body})
	return Param{call{"get_param", name}, name}
}

// AddParameterGroup puts parameters under one heading in forms.
func (t *Template) AddParameterGroup(label, description string, params ...Param) {
	names := make([]any, len(params))
	for i, p := range params {
		names[i] = p.name
	}
	t.groups = append(t.groups, mapping{}.withText("label", label).withText("description", description).with("parameters", names))
}

// Constraint limits the values of a parameter.
type Constraint struct {
	kind        string
	rule        any
	description string
}

// Describe sets the message for a value that breaks the constraint.
func (c Constraint) Describe(message string) Constraint {
	c.description = message
	return c
}

// Length bounds the length of a string, list or map. One bound may be nil.
func Length(least, most Number) Constraint { return bounds("length", least, most) }

// Range bounds a number. One bound may be nil.
func Range(least, most Number) Constraint { return bounds("range", least, most) }

func bounds(kind string, least, most Number) Constraint {
	return Constraint{kind: kind, rule: mapping{}.with("min", treeOf(least)).with("max", treeOf(most))}
}

// Modulo allows the numbers that leave offset when divided by step.
func Modulo(step, offset int) Constraint {
	return Constraint{kind: "modulo", rule: mapping{{"step", step}, {"offset", offset}}}
}

// AllowedValues allows only the given values.
func AllowedValues(values ...Value) Constraint {
	return Constraint{kind: "allowed_values", rule: trees(values)}
}

// AllowedPattern allows the strings that a Python regular expression matches in full.
func AllowedPattern(pattern string) Constraint {
	return Constraint{kind: "allowed_pattern", rule: pattern}
}

// CustomConstraint has Heat check the value by a plug-in, such as "glance.image".
func CustomConstraint(name string) Constraint {
	return Constraint{kind: "custom_constraint", rule: name}
}
