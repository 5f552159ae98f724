package eval

import (
	"slices"
	"strings"

	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func repeatShape(c Call) bool {
	if !c.checkKeys("a map with for_each and template", "for_each", "template") {
		return false
	}
	permutations := c.Args.Get("permutations")
	return permutations == nil || !c.e.has(Pike) || c.expect(permutations, "permutations", value.Bool)
}

func repeatValidate(c Call) bool { return c.expect(c.Args.Get("for_each"), "for_each", value.Map) }

func repeat(c Call, args *value.Node) *value.Node {
	forEach, template := field(args, "for_each"), field(args, "template")
	permute := !c.e.has(Pike) || args.Get("permutations") == nil || args.Get("permutations").Truthy()
	lists, ok := c.repeatLists(forEach, permute)
	if !ok {
		return c.unknown(value.List)
	}
	count := len(lists[0])
	for _, list := range lists[1:] {
		if permute {
			count = min(count*len(list), value.MaxSize)
		} else {
			count = min(count, len(list))
		}
	}
	if count*template.Size() > value.MaxSize {
		return c.e.tooLarge(c.Pos)
	}
	r := repetition{Call: c, keys: forEach.Keys, values: make([]*value.Node, len(lists)), room: value.MaxSize}
	items := make([]*value.Node, count)
	for n := range items {
		rest := n
		for i, list := range slices.Backward(lists) {
			if r.values[i] = list[rest%len(list)]; permute {
				rest /= len(list)
			}
		}
		if items[n] = r.fill(template); r.stopped {
			return c.unknown(value.List)
		}
	}
	return value.NewList(items, c.Pos)
}

// repeatLists returns the values for each key of for_each, if all are known.
func (c Call) repeatLists(forEach *value.Node, permute bool) (lists [][]*value.Node, ok bool) {
	if !c.expect(forEach, "for_each", value.Map) {
		return nil, false
	}
	kinds := []value.Kind{value.List, value.Null}
	if permute && c.e.has(Newton) {
		kinds = append(kinds, value.Map)
	}
	ok = len(forEach.Items) > 0 || c.fail(forEach.Pos, "needs at least one key in for_each")
	length := -1
	for _, list := range forEach.Items {
		ok = c.expect(list, "a value of for_each", kinds...) && ok
		if list.Kind == value.List && !permute {
			if length >= 0 && length != len(list.Items) {
				return nil, c.fail(list.Pos, "needs lists of one length when permutations is false")
			}
			length = len(list.Items)
		}
		if list.Kind == value.Map {
			lists = append(lists, list.Keys)
		} else {
			lists = append(lists, list.Items)
		}
	}
	return lists, ok
}

// repetition fills a template with one value for each key.
type repetition struct {
	Call
	keys, values []*value.Node
	room         int
	stopped      bool
}

func (r *repetition) fill(template *value.Node) *value.Node {
	if r.stopped = r.stopped || !r.e.Spend(madeNodeCost+len(r.keys)*template.Size()/8, r.Pos); r.stopped {
		return template
	}
	switch template.Kind {
	case value.String:
		return r.fillString(template)
	case value.List:
		return template.Rebuild(r.fill)
	case value.Map:
		filled := value.NewMap(template.Pos)
		for key, item := range template.Entries() {
			if key = r.fill(key); key.Kind == value.Unknown {
				return value.NewUnknown(value.Map, template.Pos)
			}
			filled.Set(key, r.fill(item))
		}
		return filled
	default:
		return template
	}
}

func (r *repetition) fillString(template *value.Node) *value.Node {
	text := template.Str
	for i, key := range r.keys {
		v := r.values[i]
		if !v.MayBe(value.String) {
			r.stopped = !r.fail(v.Pos, "can insert only strings, not %s", v.Describe())
			return template
		}
		uses := strings.Count(text, key.Str)
		if uses > 0 && v.Kind == value.Unknown {
			return value.NewUnknown(value.String, template.Pos)
		}
		if r.room -= uses * len(v.Str); r.room < 0 {
			r.stopped = true
			return r.e.tooLarge(r.Pos)
		}
		text = strings.ReplaceAll(text, key.Str, v.Str)
	}
	if text == template.Str {
		return template
	}
	r.e.Spend(len(text), r.Pos)
	return value.NewString(text, template.Pos)
}
