// Package environment merges environment files and resolves resource types through their registry.
package environment

import (
	"slices"

	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/parse"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

// The sections of an environment file.
const (
	Parameters        = "parameters"
	ParameterDefaults = "parameter_defaults"
	ResourceRegistry  = "resource_registry"
	mergeStrategies   = "parameter_merge_strategies"
	encryptedNames    = "encrypted_param_names"
	eventSinks        = "event_sinks"
)

// Environment is the sum of the environment files of a stack.
type Environment struct {
	Parameters, Defaults *value.Node
	Registry             Registry
}

// Declared returns the kind of a parameter that any template of the stack declares.
type Declared func(name string) (kind value.Kind, ok bool)

// Merge lays the files over the given parameters, in order, as Heat's engine does.
func Merge(given *value.Node, files []*value.Node, declared Declared, report fault.Sink) Environment {
	m := merger{declared: declared, report: report, strategies: map[string]string{}}
	env := Environment{Parameters: given}
	registry := value.NewMap(value.Pos{})
	for _, file := range files {
		checkSections(file, report)
		m.inFile = file.Get(mergeStrategies)
		for key, item := range file.Get(Parameters).Entries() {
			if given.Get(key.Str) != nil && !item.Absent() {
				report.Warnf(fault.Environment, key.Pos, "Heat prefers this value of %q to the one given as a parameter", key.Str)
			}
		}
		env.Parameters = m.merge(env.Parameters, file.Get(Parameters), true)
		env.Defaults = m.merge(env.Defaults, file.Get(ParameterDefaults), false)
		checkRegistry(file.Get(ResourceRegistry), report)
		for key, item := range file.Get(ResourceRegistry).Entries() {
			registry.Set(key, item)
		}
	}
	env.Registry = newRegistry(registry)
	return env
}

func checkSections(file *value.Node, report fault.Sink) {
	if !file.Absent() && file.Kind != value.Map {
		report.Reportf(fault.Environment, file.Pos, "an environment must be a map, not %s", file.Kind)
	}
	sections := []string{Parameters, ParameterDefaults, ResourceRegistry, mergeStrategies, encryptedNames, eventSinks}
	report.UnknownKeys(fault.Environment, file, "an environment", sections...)
	for key, section := range file.Entries() {
		want := value.Map
		if key.Str == encryptedNames || key.Str == eventSinks {
			want = value.List
		}
		switch {
		case !slices.Contains(sections, key.Str):
		case section.Absent():
			report.Reportf(fault.Environment, key.Pos, "section %s is empty; remove it", key.Str)
		case section.Kind != want && (section.Truthy() || key.Str == ResourceRegistry):
			report(fault.Fault{
				Kind: fault.Environment, Pos: key.Pos, Mild: key.Str == encryptedNames,
				Message: "section " + key.Str + " must be " + want.String(),
			})
		}
	}
	for _, sink := range file.Get(eventSinks).Elements() {
		if kind := sink.Get("type"); kind == nil || kind.Str != "zaqar-queue" || sink.Get("target") == nil {
			report.Reportf(fault.Environment, sink.Pos, "an event sink needs the type zaqar-queue and a target")
		}
		report.UnknownKeys(fault.Environment, sink, "an event sink", "type", "target", "ttl")
	}
}

const (
	overwrite = "overwrite"
	merge     = "merge"
	deepMerge = "deep_merge"
)

type merger struct {
	declared   Declared
	report     fault.Sink
	inFile     *value.Node
	strategies map[string]string
}

// merge takes the first values as they are. Of later ones, Heat keeps only those of declared parameters.
func (m *merger) merge(old, next *value.Node, warnIfDropped bool) *value.Node {
	if !next.Is(value.Map) {
		return old
	}
	merged := copyMap(old)
	for key, item := range next.Entries() {
		kind, declared := m.declared(key.Str)
		strategy := overwrite
		if declared && !item.Absent() {
			strategy = m.strategy(key)
		}
		switch {
		case old.Falsy():
			merged.Set(key, item)
		case !declared && warnIfDropped:
			m.report.Warnf(fault.Environment, key.Pos, "no template has a parameter %q, so Heat drops this value", key.Str)
		case !declared || item.Absent():
		case strategy == overwrite:
			merged.Set(key, item)
		default:
			merged.Set(key, m.combine(key, merged.Get(key.Str), item, kind, strategy == deepMerge))
		}
	}
	return merged
}

func (m *merger) strategy(key *value.Node) string {
	earlier, seen := m.strategies[key.Str]
	strategy := overwrite
	if fallback := m.inFile.Get("default"); fallback != nil {
		strategy = fallback.Str
	}
	if own := m.inFile.Get(key.Str); own == nil && seen {
		strategy = earlier
	} else if own != nil && slices.Contains([]string{overwrite, merge, deepMerge}, own.Str) {
		strategy = own.Str
	}
	if strategy != merge && strategy != deepMerge {
		strategy = overwrite
	}
	if seen && strategy != earlier {
		m.report.Reportf(fault.Environment, key.Pos, "an earlier file merges %q by %s, and this one by %s", key.Str, earlier, strategy)
	}
	m.strategies[key.Str] = strategy
	return strategy
}

func (m *merger) combine(key, old, next *value.Node, kind value.Kind, deep bool) *value.Node {
	if kind == value.Map && next.Kind == value.String {
		if parsed := parse.JSON(next.Str, next.Pos); parsed != nil {
			next = parsed
		}
	}
	switch {
	case kind == value.Bool || kind == value.Float:
	case kind == value.Map && (old.Falsy() || old.Kind == value.Map && next.Kind == value.Map):
		return mergeMaps(old, next, deep)
	case kind == value.Map || !next.MayBe(value.String, value.List):
	case old.Falsy():
		return next
	case old.Kind == next.Kind && kind == value.List:
		return join(old, next, ",")
	case old.Kind == next.Kind:
		return join(old, next, "")
	}
	m.report.Reportf(fault.Environment, key.Pos, "Heat cannot merge this value of %q with the earlier one", key.Str)
	return next
}

func join(old, next *value.Node, separator string) *value.Node {
	if next.Kind == value.List {
		return value.NewList(slices.Concat(old.Items, next.Items), next.Pos)
	}
	return value.NewString(old.Str+separator+next.Str, next.Pos)
}

func mergeMaps(old, next *value.Node, deep bool) *value.Node {
	if old.Falsy() {
		return next
	}
	merged := copyMap(old)
	for key, item := range next.Entries() {
		switch earlier := old.Get(key.Str); {
		case item.Absent():
		case !deep || !earlier.Is(item.Kind) || item.Numeric():
			merged.Set(key, item)
		case item.Kind == value.Map:
			merged.Set(key, mergeMaps(earlier, item, deep))
		default:
			merged.Set(key, join(earlier, item, ""))
		}
	}
	return merged
}

func copyMap(n *value.Node) *value.Node {
	copied := value.NewMap(value.Pos{})
	if n != nil {
		copied.Pos = n.Pos
	}
	for key, item := range n.Entries() {
		copied.Set(key, item)
	}
	return copied
}
