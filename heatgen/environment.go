package heatgen

import (
	"maps"
	"slices"
)

// Environment is a Heat environment file.
type Environment struct {
	Parameters        Dict
	ParameterDefaults Dict
	// Registry maps a type name to another type or to a template file.
	Registry map[string]string
	// Resources is keyed by a resource name or a shell pattern for names.
	Resources map[string]ResourceRules
}

// Action is something that Heat does to a resource in a stack update.
type Action string

// The actions that can be restricted.
const (
	Update  Action = "update"
	Replace Action = "replace"
)

// ResourceRules is what an environment says about single resources.
type ResourceRules struct {
	// Restricted actions fail the stack update instead of being done.
	Restricted []Action
	// Nested applies inside the resource's own stack.
	Nested map[string]ResourceRules
}

// YAML writes the environment.
func (e *Environment) YAML() ([]byte, error) {
	var registry mapping
	for _, name := range slices.Sorted(maps.Keys(e.Registry)) {
		registry = registry.with(name, e.Registry[name])
	}
	return encode(mapping{}.
		with("parameters", sortedMapping(e.Parameters).orNil()).
		with("parameter_defaults", sortedMapping(e.ParameterDefaults).orNil()).
		with("resource_registry", registry.with("resources", resourceRules(e.Resources).orNil()).orNil()))
}

func resourceRules(byName map[string]ResourceRules) mapping {
	var m mapping
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		var body mapping
		if restricted := byName[name].Restricted; len(restricted) > 0 {
			actions := make([]any, len(restricted))
			for i, action := range restricted {
				actions[i] = string(action)
			}
			body = body.with("restricted_actions", actions)
		}
		m = m.with(name, append(body, resourceRules(byName[name].Nested)...).orNil())
	}
	return m
}
