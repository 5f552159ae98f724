package label

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Status says what stoker does with a label.
type Status string

// The statuses.
const (
	// Supported labels take effect.
	Supported Status = "supported"
	// Ignored labels mean something to another Magnum driver. stoker warns and does not act on them.
	Ignored Status = "ignored"
	// Obsolete labels have no meaning with kubeadm on stock images.
	Obsolete Status = "obsolete"
)

// Info describes a label for help and reference pages.
type Info struct {
	Name    string
	Aliases []string
	Status  Status
	Type    string
	Default string
	// Doc of an obsolete label says what replaces it.
	Doc      string
	Example  string
	Backends []Backend
	Mutable  bool
	// List is set if the value is a list that single items can be added to and removed from.
	List bool

	// defaultValue is the declared Default, without DefaultDoc.
	defaultValue string
	// canonical checks a value and rewrites it. It is nil unless the label is supported.
	canonical func(text string) (string, error)
}

// declared holds the supported labels under their names and aliases.
var declared = map[string]*Info{}

// declare registers a label. It takes precedence over an ignored or obsolete one of the same name.
func declare[T any](l Label[T]) *Label[T] {
	info := &Info{
		Name: l.Name, Aliases: l.Aliases, Status: Supported, Type: l.Type.Name,
		Default: cmp.Or(l.DefaultDoc, l.Default), Doc: l.Doc, Example: l.Example,
		Backends: l.Backends, Mutable: l.Mutable, List: strings.HasSuffix(l.Type.Name, listSuffix),
		defaultValue: l.Default,
		canonical: func(text string) (string, error) {
			value, err := l.Type.Parse(text)
			if err != nil {
				return "", err
			}
			return l.Type.Format(value), nil
		},
	}
	for _, name := range append([]string{l.Name}, l.Aliases...) {
		if declared[name] != nil {
			panic("label " + name + " is declared twice")
		}
		declared[name] = info
	}
	return &l
}

// Lookup finds a label by its name or an alias, in any letter case.
func Lookup(name string) (Info, bool) {
	name = cleanName(name)
	if info := declared[name]; info != nil {
		return *info, true
	}
	for _, table := range foreignTables {
		for _, group := range table.groups {
			if slices.Contains(strings.Fields(group.names), name) {
				return Info{Name: name, Status: table.status, Doc: group.doc}, true
			}
		}
	}
	return Info{}, false
}

// All returns every known label, sorted by name.
func All() []Info {
	var all []Info
	for _, name := range knownNames() {
		if info, _ := Lookup(name); info.Name == name {
			all = append(all, info)
		}
	}
	return all
}

// knownNames returns all names and aliases, sorted.
func knownNames() []string {
	names := slices.Collect(maps.Keys(declared))
	for _, table := range foreignTables {
		for _, group := range table.groups {
			names = append(names, strings.Fields(group.names)...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func cleanName(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
