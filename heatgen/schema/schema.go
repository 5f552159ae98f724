// Package schema holds the descriptions of Heat's resource types: properties, constraints and attributes.
package schema

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

//go:generate /usr/bin/python3 generate.py

//go:embed types.tsv
var builtinTable string

// Set is a catalogue of resource types. It is safe for concurrent use.
type Set struct {
	descriptions map[string]string
}

// The descriptions stay text until one is asked for, which keeps start-up short.
var builtin = sync.OnceValue(func() *Set {
	set := &Set{descriptions: make(map[string]string)}
	for line := range strings.Lines(builtinTable) {
		if name, description, ok := strings.Cut(line, "\t"); ok {
			set.descriptions[name] = description
		}
	}
	return set
})

// Builtin returns the types of the Heat release that the catalogue was generated from, hidden ones included.
func Builtin() *Set { return builtin() }

// Names returns the names of the types, sorted.
func (s *Set) Names() []string { return slices.Sorted(maps.Keys(s.descriptions)) }

// Describe returns a type as JSON, in the form of Heat's answer to GET /resource_types/NAME.
// The further fields that it may have are not part of the API.
func (s *Set) Describe(name string) (description string, ok bool) {
	description, ok = s.descriptions[name]
	return description, ok
}

type object = map[string]any

// FromCloud returns the types of a cloud, given its answer to GET /resource_types/NAME for each name.
// What that API leaves out, such as hidden types and renamed properties, is taken from [Builtin].
func FromCloud(answers map[string][]byte) (*Set, error) {
	set := &Set{descriptions: make(map[string]string)}
	for name, description := range Builtin().descriptions {
		var known object
		if err := json.Unmarshal([]byte(description), &known); err != nil {
			return nil, fmt.Errorf("built-in resource type %s: %w", name, err)
		}
		if hidden(known) {
			set.descriptions[name] = description
		}
	}
	for name, answer := range answers {
		description, err := complete(name, answer)
		if err != nil {
			return nil, fmt.Errorf("resource type %s: %w", name, err)
		}
		set.descriptions[name] = string(description)
	}
	return set, nil
}

// complete lays a cloud's answer over the built-in description.
func complete(name string, answer []byte) ([]byte, error) {
	var cloud struct {
		Properties    object `json:"properties"`
		Attributes    object `json:"attributes"`
		SupportStatus object `json:"support_status"`
	}
	if err := json.Unmarshal(answer, &cloud); err != nil {
		return nil, err
	}
	// Whether a plug-in makes up attributes cannot be seen from outside.
	merged := object{"dynamic_attributes": true}
	if description, ok := Builtin().Describe(name); ok {
		merged = nil
		if err := json.Unmarshal([]byte(description), &merged); err != nil {
			return nil, err
		}
	}
	properties, attributes := object{}, object{}
	knownProperties, _ := merged["properties"].(object)
	for key, property := range knownProperties {
		if hidden(property) {
			properties[key] = property
		}
	}
	knownAttributes, _ := merged["attributes"].(object)
	maps.Copy(attributes, knownAttributes)
	maps.Copy(attributes, cloud.Attributes)
	maps.Copy(properties, cloud.Properties)
	merged["properties"], merged["attributes"], merged["support_status"] = properties, attributes, cloud.SupportStatus
	return json.Marshal(merged)
}

func hidden(description any) bool {
	fields, _ := description.(object)
	support, _ := fields["support_status"].(object)
	return support["status"] == "HIDDEN"
}
