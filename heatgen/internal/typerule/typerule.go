// Package typerule holds the checks that Heat's resource classes make beyond their schemas.
// Those that need an answer from a cloud are left out.
package typerule

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/props"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

// Resource is what a rule sees of a resource.
type Resource struct {
	Type                     string
	Neutron                  bool
	Properties, UpdatePolicy *props.Properties
	// Metadata is as written, or nil.
	Metadata *value.Node
	// Strict is unset where Heat validates a nested stack ahead of time.
	Strict bool
	// Sibling returns whether the stack has a resource, and its properties if it has any.
	Sibling func(name string) (*props.Properties, bool)
	// DependsOn reports whether the resource refers to another.
	DependsOn func(name string) bool
}

type rule func(f fields)

var rules = sync.OnceValue(func() map[string]rule {
	all := map[string]rule{}
	for _, service := range []map[string]rule{awsRules(), heatRules(), neutronRules(), balancerRules(), computeRules(), serviceRules()} {
		maps.Copy(all, service)
	}
	return all
})

// Types returns the types that have a rule of their own.
func Types() []string { return slices.Sorted(maps.Keys(rules())) }

// Check applies the rule of the resource's type.
func Check(r Resource) {
	f := fields{Resource: &r, get: r.Properties.Get, pos: r.Properties.Pos}
	if check := rules()[r.Type]; check != nil {
		check(f)
	} else if r.Neutron {
		valueSpecs(f) // a Neutron type with a rule of its own ignores the outcome of this one
	}
}

// fields are the properties of a resource, or the keys of a map within them.
// Each test is true only if it is certain, so an unknown value is neither set nor empty.
type fields struct {
	*Resource
	get    func(name string) *value.Node
	prefix string
	pos    value.Pos
}

// given and absent ask whether there is a value at all, as Python's "is None" does.
func (f fields) given(name string) bool  { v := f.get(name); return v != nil && !v.Optional }
func (f fields) absent(name string) bool { return f.get(name) == nil }

// set and empty ask whether the value is true to Python.
func (f fields) set(name string) bool   { return f.get(name).Truthy() }
func (f fields) empty(name string) bool { return f.get(name).Falsy() }

func (f fields) is(name string, words ...string) bool {
	v := f.get(name)
	return v.Is(value.String) && slices.Contains(words, v.Str)
}

func (f fields) isNot(name string, words ...string) bool {
	return !f.get(name).Is(value.Unknown) && !f.is(name, words...)
}

// text returns a string that is known and not empty.
func (f fields) text(name string) (string, bool) {
	if v := f.get(name); v.Is(value.String) {
		return v.Str, v.Str != ""
	}
	return "", false
}

func (f fields) number(name string) (float64, bool) {
	if v := f.get(name); v.Numeric() {
		return v.Num, true
	}
	return 0, false
}

// within returns the keys of a map that is known.
func (f fields) within(name string) (fields, bool) { return f.wrap(name, f.get(name)) }

func (f fields) wrap(name string, m *value.Node) (fields, bool) {
	if !m.Is(value.Map) {
		return f, false
	}
	return fields{Resource: f.Resource, get: m.Get, prefix: f.prefix + name + ".", pos: m.Pos}, true
}

// each returns the known maps of a list.
func (f fields) each(name string) []fields {
	var items []fields
	for i, item := range f.get(name).Elements() {
		if inner, ok := f.wrap(name+"["+strconv.Itoa(i)+"]", item); ok {
			items = append(items, inner)
		}
	}
	return items
}

// failf reports a fault at a property, or at the enclosing map if the property is not written.
func (f fields) failf(name, format string, args ...any) {
	f.report(name, false, fmt.Sprintf(format, args...))
}

func (f fields) report(name string, mild bool, message string) {
	pos := f.pos
	if v := f.get(name); v != nil {
		if v.Pos.File != nil {
			pos = v.Pos
		}
		if v.Pending {
			message += " (Heat validates before it has the value that is given)"
		}
	}
	f.Properties.Evaluator.Report(fault.Fault{Kind: fault.TypeRule, Pos: pos, Message: f.Type + " " + message, Mild: mild})
}

func (f fields) list(conjunction string, names ...string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = fmt.Sprintf("%q", f.prefix+name)
	}
	if len(quoted) == 1 {
		return quoted[0]
	}
	return strings.Join(quoted[:len(quoted)-1], ", ") + " " + conjunction + " " + quoted[len(quoted)-1]
}

func those(names []string, test func(string) bool) (passed []string) {
	for _, name := range names {
		if test(name) {
			passed = append(passed, name)
		}
	}
	return passed
}

// atMostOne reports if more than one of the properties is present, in the sense of a test.
func (f fields) atMostOne(present func(string) bool, names ...string) {
	if found := those(names, present); len(found) > 1 {
		f.failf(found[1], "takes only one of %s", f.list("and", found...))
	}
}

// atLeastOne reports if all of the properties are missing, in the sense of a test.
func (f fields) atLeastOne(missing func(string) bool, names ...string) {
	if len(those(names, missing)) == len(names) {
		f.failf(append(those(names, f.given), names...)[0], "needs %s", f.list("or", names...))
	}
}

// needs reports a property that is missing where a circumstance, which completes "needs x ...", requires it.
func (f fields) needs(missing func(string) bool, name, circumstance string) {
	if missing(name) {
		f.failf(name, "needs %s %s", f.list("", name), circumstance)
	}
}

// refuses reports a property that is present where a circumstance rules it out.
func (f fields) refuses(present func(string) bool, name, circumstance string) {
	if present(name) {
		f.failf(name, "does not take %s %s", f.list("", name), circumstance)
	}
}

// notWithDropped reports a property that is written beside an older one, which the schema drops.
func (f fields) notWithDropped(name, dropped string) {
	written := f.Properties.Written
	if old := written.Get(dropped); old != nil && written.Get(name) != nil && f.set(name) && f.Properties.Evaluator.Eval(old).Truthy() {
		f.failf(name, "takes only one of %s", f.list("and", name, dropped))
	}
}

// settled reports a property that picks a rule but is none of its words, as when it comes from another resource.
func (f fields) settled(name string, words ...string) {
	if f.given(name) && f.isNot(name, words...) {
		f.failf(name, "needs %s to be one of %s", f.list("", name), strings.Join(words, ", "))
	}
}

// ordered reports a number that is above another.
func (f fields) ordered(low, high string) {
	a, aKnown := f.number(low)
	b, bKnown := f.number(high)
	if aKnown && bKnown && a > b {
		f.failf(low, "needs %s to be no more than %s", f.list("", low), f.list("", high))
	}
}

// distinct reports a string that occurs twice.
func (f fields) distinct(name, what string, items []*value.Node) {
	seen := map[string]bool{}
	for _, item := range items {
		if !item.Is(value.String) {
			continue
		}
		if seen[item.Str] {
			f.failf(name, "has the %s %s twice", what, item.Describe())
		}
		seen[item.Str] = true
	}
}

// names returns the names of the type's properties, but for some.
func (f fields) names(except ...string) []string {
	var names []string
	for _, field := range f.Properties.Schema.Fields {
		if !slices.Contains(except, field.Name) {
			names = append(names, field.Name)
		}
	}
	return names
}

func quota(f fields) { f.atLeastOne(f.absent, f.names("project")...) }
