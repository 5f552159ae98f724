// Package heatgen builds Heat Orchestration Templates (HOT) from Go values.
//
// Adding a parameter, condition or resource returns the reference that later parts use,
// and the same calls always give the same YAML. Mistakes are collected and come back from
// Template.YAML, so the building code needs no error handling.
package heatgen

import (
	"errors"
	"fmt"

	"github.com/stoker-k8s/stoker/heatgen/lint"
)

// Version is a heat_template_version.
type Version string

// The versions that have conditions.
const (
	Newton  Version = "newton"
	Ocata   Version = "ocata"
	Pike    Version = "pike"
	Queens  Version = "queens"
	Rocky   Version = "rocky"
	Wallaby Version = "wallaby"
)

// Template is a HOT document. Each section is written in the order of adding.
type Template struct {
	version                                    Version
	description                                string
	groups                                     []any
	parameters, conditions, resources, outputs mapping
	names                                      map[[2]string]bool
	errs                                       []error
}

// New returns an empty template.
func New(version Version, description string) *Template {
	return &Template{version: version, description: description, names: map[[2]string]bool{}}
}

func (t *Template) add(section *mapping, kind, name string, body any) {
	switch key := [2]string{kind, name}; {
	case name == "":
		t.errs = append(t.errs, fmt.Errorf("%s with an empty name", kind))
	case t.names[key]:
		t.errs = append(t.errs, fmt.Errorf("%s %q is added twice", kind, name))
	default:
		t.names[key] = true
		*section = append(*section, entry{name, body})
	}
}

// Output is a result of a stack.
type Output struct {
	Description string
	Value       Value
	// Condition, if set, makes the output null where it does not hold.
	Condition Condition
}

// AddOutput declares an output.
func (t *Template) AddOutput(name string, o Output) {
	body := mapping{}.withText("description", o.Description).with("condition", conditionTree(o.Condition))
	t.add(&t.outputs, "output", name, append(body, entry{"value", treeOf(o.Value)}))
}

// ResourceCount returns the number of resources, without those of nested templates.
func (t *Template) ResourceCount() int { return len(t.resources) }

// YAML writes the template. It fails for a name that was added twice, and for a value
// that HOT cannot express. Check looks deeper.
func (t *Template) YAML() ([]byte, error) {
	if err := errors.Join(t.errs...); err != nil {
		return nil, err
	}
	document := mapping{{"heat_template_version", string(t.version)}}.withText("description", t.description)
	if len(t.groups) > 0 {
		document = document.with("parameter_groups", t.groups)
	}
	return encode(document.with("parameters", t.parameters.orNil()).with("conditions", t.conditions.orNil()).
		with("resources", t.resources.orNil()).with("outputs", t.outputs.orNil()))
}

// Check returns the errors that package lint finds in the template, such as a reference to nothing,
// an unknown condition, a cycle or a wrong property. files holds the nested templates and the
// targets of GetFile, by the names that the template uses. Both it and env may be nil.
func (t *Template) Check(env *Environment, files map[string][]byte) error {
	text, err := t.YAML()
	if err != nil {
		return err
	}
	stack := lint.Stack{Template: lint.File{Name: "template", Data: text}, Files: files}
	if env != nil {
		text, err := env.YAML()
		if err != nil {
			return err
		}
		stack.Environments = []lint.File{{Name: "environment", Data: text}}
	}
	findings := lint.Check(stack, lint.Options{})
	for i := range findings {
		if findings[i].Rule == "late-failure" { // Heat takes such a template, but no builder means to write one.
			findings[i].Severity = lint.Error
		}
	}
	return findings.Err()
}
