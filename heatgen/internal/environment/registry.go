package environment

import (
	"path"
	"slices"
	"strings"

	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

// IsTemplateName reports whether Heat takes a type for the name of a nested template.
func IsTemplateName(name string) bool {
	return strings.HasSuffix(name, ".yaml") || strings.HasSuffix(name, ".template")
}

// Registry is the resource_registry as one stack sees it.
type Registry struct {
	entries *value.Node
	// globs are the keys of the entries that end in a star, sorted.
	globs []string
	// resources holds the entries for single resources.
	resources *value.Node
	// spent are the entries whose templates this stack lies within, so that one can use the type it replaces.
	spent []*value.Node
}

func newRegistry(entries *value.Node) Registry {
	globs := slices.DeleteFunc(entries.Names(), func(name string) bool { return !strings.HasSuffix(name, "*") })
	slices.Sort(globs)
	return Registry{entries: entries, globs: globs, resources: entries.Get("resources")}
}

// Names returns the types that the registry defines.
func (r Registry) Names() []string { return r.entries.Names() }

// Target is what a type stands for.
type Target struct {
	// Name is a built-in type, or the file of a template.
	Name     string
	Template bool
	// Entry is the value in the registry that names the template, if there is one.
	Entry *value.Node
}

// Lookup finds what a type stands for in one resource.
type Lookup struct {
	Registry Registry
	Resource string
	Builtin  func(name string) bool
	// Ignore is an answer to pass over, to find what it overrides.
	Ignore Target
	// Looped is set once the mappings have gone round in a circle.
	Looped bool

	steps int
}

// Resolve follows a type's mappings: that of the resource, then the others by name, then Heat's own.
func (l *Lookup) Resolve(name string) (Target, bool) {
	const mostSteps = 100
	if l.steps++; l.steps > mostSteps {
		l.Looped = true
		return Target{}, false
	}
	if IsTemplateName(name) {
		target := Target{Name: name, Template: true}
		return target, target != l.Ignore
	}
	if target, ok := l.follow(l.Registry.resources.Get(l.Resource).Get(name), ""); ok {
		return target, true
	}
	keys := []string{name}
	for _, glob := range l.Registry.globs {
		if entry := l.Registry.entries.Get(glob); strings.HasPrefix(name, glob[:len(glob)-1]) && entry.Str != name && !IsTemplateName(entry.Str) {
			keys = append(keys, glob)
		}
	}
	slices.Sort(keys)
	for _, key := range keys {
		if target, ok := l.follow(l.Registry.entries.Get(key), name[len(strings.TrimSuffix(key, "*")):]); ok {
			return target, true
		}
	}
	if l.Builtin(name) {
		return Target{Name: name}, true
	}
	if current := stockAlias(name); current != name {
		return l.Resolve(current)
	}
	return Target{}, false
}

// follow resolves the value of an entry. A star at its end stands for rest.
func (l *Lookup) follow(entry *value.Node, rest string) (Target, bool) {
	if !entry.Is(value.String) || slices.Contains(l.Registry.spent, entry) {
		return Target{}, false
	}
	if IsTemplateName(entry.Str) {
		target := Target{Name: entry.Str, Template: true, Entry: entry}
		return target, target != l.Ignore
	}
	if prefix, ok := strings.CutSuffix(entry.Str, "*"); ok {
		return l.Resolve(prefix + rest)
	}
	return l.Resolve(entry.Str)
}

// stockAlias applies the mappings of the default environment that Heat is shipped with.
func stockAlias(name string) string {
	if rest, ok := strings.CutPrefix(name, "OS::Quantum"); ok {
		return "OS::Neutron" + rest
	}
	if rest, ok := strings.CutPrefix(name, "OS::Ceilometer::"); ok && strings.HasSuffix(rest, "Alarm") {
		return "OS::Aodh::" + rest
	}
	if name == "OS::Metering::Alarm" {
		return "OS::Aodh::Alarm"
	}
	return name
}

// Within returns the registry of the stack that a resource nests, having used the entry spent, which may be nil.
func (r Registry) Within(resource string, spent *value.Node) Registry {
	inner := r
	if spent != nil {
		inner.spent = append(slices.Clip(r.spent), spent)
	}
	inner.resources = value.NewMap(value.Pos{})
	take := func(entries *value.Node) {
		for key, item := range entries.Entries() {
			inner.resources.Set(key, item)
		}
	}
	for pattern, entries := range r.resources.Entries() {
		if matched, _ := path.Match(strings.ReplaceAll(pattern.Str, "[!", "[^"), resource); matched {
			take(entries)
		}
	}
	take(r.resources.Get(resource))
	return inner
}

func checkRegistry(entries *value.Node, report fault.Sink) {
	for key, entry := range entries.Entries() {
		switch {
		case key.Str == "hooks":
			checkWords(entry, "hook", report, "pre-create", "pre-update", "pre-delete", "post-create", "post-update", "post-delete")
		case key.Str == "restricted_actions":
			checkWords(entry, "action to restrict", report, "update", "replace")
		case entry.Kind == value.Map:
			checkRegistry(entry, report)
			for name, own := range entry.Entries() {
				if key.Str == "resources" && own.Kind != value.Map {
					report.Reportf(fault.Environment, name.Pos, "%q stands for a resource here, so it must be a map", name.Str)
				}
			}
		case key.Str == "resources":
			report.Reportf(fault.Environment, key.Pos, "resources must be a map, not %s", entry.Kind)
		case entry.Kind != value.String:
			report.Reportf(fault.Environment, key.Pos, "%q must map to a type or a template, not to %s", key.Str, entry.Kind)
		}
	}
}

func checkWords(n *value.Node, what string, report fault.Sink, allowed ...string) {
	words := n.Items
	if n.Kind != value.List {
		words = []*value.Node{n}
	}
	for _, word := range words {
		if !slices.Contains(allowed, word.Str) {
			report.Reportf(fault.Environment, word.Pos, "%s is no %s%s", word.Describe(), what, fault.Choices(word, allowed))
		}
	}
}

// Cost is the price of one lookup.
func (r Registry) Cost() int {
	cost := fault.NodeCost * len(r.globs)
	if r.resources != nil {
		cost += r.resources.Size() / 2
	}
	return cost
}

// Entry returns what the registry itself has for a type, or nil.
func (r Registry) Entry(name string) *value.Node { return r.entries.Get(name) }
