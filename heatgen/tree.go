package heatgen

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// mapping is a YAML map that keeps its order.
type mapping []entry

type entry struct {
	key   string
	value any
}

// commented is the value of an entry that has a comment above it.
type commented struct {
	comment string
	value   any
}

// with appends an entry, unless its value is nil.
func (m mapping) with(key string, value any) mapping {
	if value == nil {
		return m
	}
	return append(m, entry{key, value})
}

// withText appends an entry, unless its text is empty.
func (m mapping) withText(key, text string) mapping {
	if text == "" {
		return m
	}
	return append(m, entry{key, text})
}

// withFlag appends an entry that is true, and leaves out one that is false.
func (m mapping) withFlag(key string, set bool) mapping {
	if !set {
		return m
	}
	return append(m, entry{key, true})
}

// orNil turns an empty mapping into nil, which with leaves out.
func (m mapping) orNil() any {
	if len(m) == 0 {
		return nil
	}
	return m
}

func treeOf(v Value) any {
	if v == nil {
		return nil
	}
	return v.tree()
}

func trees[V Value](values []V) []any {
	list := make([]any, len(values))
	for i, v := range values {
		list[i] = treeOf(v)
	}
	return list
}

func sortedMapping(d Dict) mapping {
	m := make(mapping, 0, len(d))
	for _, key := range slices.Sorted(maps.Keys(d)) {
		m = append(m, entry{key, treeOf(d[key])})
	}
	return m
}

// literalMapping returns an error as the tree of a map that HOT cannot express; the encoder reports it.
func literalMapping(d Dict) any {
	m := sortedMapping(d)
	if len(m) == 1 && isFunctionName(m[0].key) {
		return fmt.Errorf("a map whose only key is %q would be read as that function", m[0].key)
	}
	return m
}

// fields returns the tree of a typed resource or of one of its fields, or nil if it is not set.
func fields(v reflect.Value) any {
	switch kind := v.Kind(); {
	case (kind == reflect.Interface || kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && v.IsNil():
		return nil
	case v.Type().Implements(reflect.TypeFor[Value]()):
		return v.Interface().(Value).tree()
	case kind == reflect.Interface || kind == reflect.Pointer:
		return fields(v.Elem())
	case kind == reflect.Slice:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = fields(v.Index(i))
		}
		return list
	case kind == reflect.Struct:
		m := mapping{}
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() && field.Tag.Get("hot") != "" {
				m = m.with(field.Tag.Get("hot"), fields(v.Field(i)))
			}
		}
		return m
	default:
		return fmt.Errorf("a property of Go type %s is not a heatgen.Value", v.Type())
	}
}
