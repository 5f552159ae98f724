package spec

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stoker-k8s/stoker/internal/suggest"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// Change is what an update asks for.
type Change struct {
	// Labels are merged in before the patches. An empty value clears a label.
	Labels  label.Set
	Patches []Patch
}

// Op is the verb of a patch.
type Op string

// The verbs. On a list label, Add appends items and Remove with a value takes them out.
const (
	Add     Op = "add"
	Replace Op = "replace"
	Remove  Op = "remove"
)

// Patch changes one field or label.
type Patch struct {
	Op Op
	// Path is a field such as node_count, or labels/KEY.
	Path  string
	Value string
}

// ParsePatches reads `add|replace|remove PATH=VALUE...`. A further verb applies to the paths after it.
func ParsePatches(args []string) ([]Patch, error) {
	verbs := []string{string(Add), string(Replace), string(Remove)}
	isVerb := func(arg string) bool { return slices.Contains(verbs, strings.ToLower(arg)) }
	var patches []Patch
	var op Op
	for i, arg := range args {
		if isVerb(arg) {
			if op = Op(strings.ToLower(arg)); i+1 == len(args) || isVerb(args[i+1]) {
				return nil, fmt.Errorf("%s needs a PATH=VALUE after it", op)
			}
			continue
		}
		path, value, hasValue := strings.Cut(arg, "=")
		switch value = strings.TrimSpace(value); {
		case op == "":
			return nil, fmt.Errorf("expected add, replace or remove before %q%s", path, suggest.Hint(path, verbs))
		case op != Remove && !hasValue:
			return nil, fmt.Errorf("%s takes PATH=VALUE, not %q", op, arg)
		case op == Remove && hasValue && value == "":
			// An unset shell variable must not turn "remove this item" into "remove them all".
			return nil, fmt.Errorf("remove %s= names nothing to take out; leave the = off to remove it whole", path)
		}
		patches = append(patches, Patch{Op: op, Path: path, Value: value})
	}
	return patches, nil
}

// editLabels makes the change's edits to labels, and returns the patches that are about other fields.
func (change Change) editLabels(labels *label.Set, r *report) (others []Patch) {
	before := *labels
	set := label.Merge(before, r.normalize(change.Labels))
	for _, patch := range change.Patches {
		field, key, hasKey := strings.Cut(strings.TrimPrefix(strings.TrimSpace(patch.Path), "/"), "/")
		switch field = fieldName(field); {
		case field != labelsField && hasKey:
			r.failf("unknown path %q; a label's path is labels/KEY", patch.Path)
		case field != labelsField:
			others = append(others, Patch{Op: patch.Op, Path: field, Value: patch.Value})
		case hasKey:
			set = label.Merge(set, patch.editLabel(set, key, r))
		default:
			set = patch.editAllLabels(set, r)
		}
	}
	r.warnIfOpened(before, set)
	*labels = set
	return others
}

func (p Patch) editAllLabels(set label.Set, r *report) label.Set {
	written, err := parseLabelText(p.Value)
	if p.Op == Remove && p.Value != "" {
		err = errors.New("remove labels takes no value; remove one label with `remove labels/KEY`")
	}
	r.fail(err)
	given := r.normalize(written)
	if err != nil || given == nil || p.Op == Add {
		return label.Merge(set, given)
	}
	replaced, dropped, err := label.Replace(set, given)
	if err != nil {
		r.failf("`%s labels` acts on all labels, so %w\n  change one with `%s labels/KEY`, or open the API with `remove labels/%s`",
			p.Op, err, p.Op, label.MasterLBAllowedCIDRs.Name)
		return set
	}
	if len(dropped) > 0 {
		r.warnf("`%s labels` acts on all labels and drops %s", p.Op, strings.Join(dropped, ", "))
	}
	return replaced
}

// editLabel returns the label's new value as a set to merge.
func (p Patch) editLabel(set label.Set, key string, r *report) label.Set {
	info, known := label.Lookup(key)
	name := strings.ToLower(strings.TrimSpace(key))
	if known {
		name = info.Name
	}
	switch {
	case p.Op == Remove && p.Value == "" && set[name] != "":
		return label.Set{name: ""}
	case p.Op == Remove && p.Value != "" && !info.List:
		r.normalize(label.Set{name: ""}) // For the suggestion, if it is misspelt.
		r.failf("label %s is not a list, so `remove labels/%s` takes no value", name, name)
		return nil
	case p.Op == Add && info.List && p.Value == "":
		r.failf("add labels/%s= names nothing to add", name)
		return nil
	}
	given := r.normalize(label.Set{name: p.Value})
	switch {
	case given[name] == "" || !info.List || p.Op == Replace:
		return given
	case p.Op == Add:
		return r.normalize(label.Set{name: set[name] + "," + given[name]})
	}
	return removeItems(set, name, given, r)
}

// removeItems takes the given items out of a list label. One that is gone already is no error, so a command can be repeated.
func removeItems(set label.Set, name string, given label.Set, r *report) label.Set {
	items := strings.Split(set[name], ",")
	for item := range strings.SplitSeq(given[name], ",") {
		if !slices.Contains(items, item) {
			r.warnf("label %s does not hold %s", name, item)
		}
		items = slices.DeleteFunc(items, func(held string) bool { return held == item })
	}
	left := label.Set{name: strings.Join(items, ",")}
	list := label.MasterLBAllowedCIDRs
	switch {
	case name != list.Name:
	case !list.IsSet(set):
		r.failf("%s is empty, which lets everyone in, so no range can be taken out\n  list who may come in with `replace labels/%s=RANGE,...`", name, name)
	case !list.IsSet(left):
		r.failf("taking the last range out of %s would open the API to everyone\n  if you mean that, use `remove labels/%s` without a value", name, name)
	}
	for _, kept := range list.Get(left) {
		for _, gone := range list.Get(given) {
			if kept.Overlaps(gone) {
				r.warnf("%s stays in %s and still admits callers from %s", kept, name, gone)
			}
		}
	}
	return left
}
