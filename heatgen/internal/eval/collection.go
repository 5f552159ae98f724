package eval

import (
	"strconv"
	"strings"

	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/parse"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
	"github.com/stoker-k8s/stoker/heatgen/internal/yaql"
)

// madeNodeCost is the price of a value that a function makes, which stays in memory.
const madeNodeCost = 3 * fault.NodeCost

func mapMerge(c Call, args *value.Node) *value.Node {
	if args.Kind == value.String && args.Falsy() {
		return value.NewMap(c.Pos)
	}
	maps, known := c.arguments(args, 0, "a list of maps")
	merged := value.NewMap(c.Pos)
	for _, m := range maps {
		known = c.expect(m, "an item", value.Map, value.Null) && known
		for key, item := range m.Entries() {
			merged.Set(key, item)
		}
	}
	if !known {
		return c.unknown(value.Map)
	}
	return merged
}

func mapReplace(c Call, args *value.Node) *value.Node {
	const form = "[map, {keys: map, values: map}]"
	pair, ok := c.arguments(args, 2, form)
	if !ok || len(pair) > 2 && !c.usage(form) {
		return c.unknown(value.Map)
	}
	input, keys, values := pair[0], field(pair[1], "keys"), field(pair[1], "values")
	for _, m := range []*value.Node{input, pair[1], keys, values} {
		ok = c.expect(m, "an argument", value.Map, value.Null) && ok
	}
	if c.e.report.UnknownKeys(fault.Function, pair[1], c.Name, "keys", "values") || !ok || !args.Known() {
		return c.unknown(value.Map)
	}
	replaced := value.NewMap(c.Pos)
	for key, item := range input.Entries() {
		if renamed := keys.Get(key.Str); !renamed.Absent() {
			if !c.expect(renamed, "a new key", value.String, value.Int, value.Float, value.Bool) {
				return c.unknown(value.Map)
			}
			renamed = renamed.ToString()
			if renamed.Str != key.Str && input.Get(renamed.Str) != nil || replaced.Get(renamed.Str) != nil {
				return c.failed(renamed.Pos, "would make a second key %s", renamed.Describe())
			}
			key = renamed
		}
		if other := values.Get(item.Str); other != nil && item.Kind == value.String {
			item = other
		}
		replaced.Set(key, item)
	}
	return replaced
}

// identity is the same for values that Python takes as equal.
func identity(n *value.Node) string {
	if n.Numeric() {
		return strconv.FormatFloat(n.Num, 'g', -1, 64)
	}
	return n.SortedJSON()
}

// without returns the items that are not among the dropped. If once is set, it also drops repeats.
func without(items, dropped []*value.Node, once bool) []*value.Node {
	seen := map[string]bool{}
	for _, item := range dropped {
		seen[identity(item)] = true
	}
	var kept []*value.Node
	for _, item := range items {
		if id := identity(item); !seen[id] {
			kept, seen[id] = append(kept, item), once
		}
	}
	return kept
}

func filter(c Call, args *value.Node) *value.Node {
	if len(args.Elements()) != 2 {
		return c.unknown(value.Unknown)
	}
	dropped, list := args.Items[0], args.Items[1]
	switch {
	case list.Falsy():
		return list
	case !c.expect(list, "what to filter", value.List):
		return c.unknown(value.Unknown)
	case dropped.Falsy():
		return list
	case !c.expect(dropped, "the values to drop", value.List) || !args.Known():
		return c.unknown(value.List)
	default:
		return value.NewList(without(list.Items, dropped.Items, false), c.Pos)
	}
}

func listConcat(c Call, args *value.Node) *value.Node {
	lists, known := c.arguments(args, 0, "a list of lists")
	var items []*value.Node
	for _, list := range lists {
		known = c.expect(list, "an item", value.List, value.Null) && known
		items = append(items, list.Elements()...)
	}
	if c.Name == "list_concat_unique" {
		items, known = without(items, nil, true), known && args.Known()
	}
	if !known {
		return c.unknown(value.List)
	}
	return value.NewList(items, c.Pos)
}

func contains(c Call, args *value.Node) *value.Node {
	if len(args.Elements()) != 2 {
		return Maybe.node(c.Pos)
	}
	wanted, within := args.Items[0], args.Items[1]
	switch {
	case !c.expect(within, "what to search", value.List, value.String):
		return Maybe.node(c.Pos)
	case within.Kind == value.String && c.expect(wanted, "what to find in a string", value.String):
		return value.NewBool(strings.Contains(within.Str, wanted.Str), c.Pos)
	case within.Kind == value.List && args.Known():
		return value.NewBool(len(without(args.Items[:1], within.Items, false)) == 0, c.Pos)
	default:
		return Maybe.node(c.Pos)
	}
}

func fnSelect(c Call, args *value.Node) *value.Node {
	pair, ok := c.arguments(args, 2, "[index, list]")
	if !ok {
		return c.unknown(value.Unknown)
	}
	index, from := pair[0], pair[1]
	if from.Kind == value.String && from.Str != "" {
		if from = parse.JSON(from.Str, c.Pos); from == nil {
			return c.failed(pair[1].Pos, "needs a list, a map or JSON to select from, not %s", pair[1].Describe())
		}
	}
	_, isNumber := index.ToInt()
	switch {
	case from.Absent() || from.Kind == value.String && from.Falsy():
		return value.NewString("", c.Pos)
	case from.Kind == value.Unknown || index.Kind == value.Unknown || !c.expect(from, "what to select from", value.List, value.Map):
		return c.unknown(value.Unknown)
	case from.Kind == value.List && !isNumber, from.Kind == value.Map && index.Kind != value.String:
		return c.failed(index.Pos, "cannot select from %s by %s", from.Kind, index.Describe())
	default:
		return descend(from, index)
	}
}

func yaqlShape(c Call) bool {
	return c.checkKeys("a map with expression and data", "expression") &&
		!c.e.report.UnknownKeys(fault.Function, c.Args, c.Name, "expression", "data")
}

func yaqlValidate(c Call) bool {
	expression := c.Args.Get("expression")
	if c.e.IsCall(expression) {
		return true
	}
	_, ok := c.parseYAQL(expression)
	return ok
}

func (c Call) parseYAQL(expression *value.Node) (calls []yaql.Call, ok bool) {
	if !c.expect(expression, "the expression", value.String) || !c.e.Spend(fault.NodeCost*len(expression.Str), c.Pos) {
		return nil, false
	}
	calls, err := yaql.Parse(expression.Str)
	return calls, err == nil || c.fail(expression.Pos, "cannot read the expression: %v", err)
}

func yaqlResult(c Call, args *value.Node) *value.Node {
	expression := field(args, "expression")
	calls, _ := c.parseYAQL(expression)
	if call, found := yaql.UnknownCall(calls); found && c.e.Spend(fault.HintCost*len(yaql.Functions()), c.Pos) {
		name := expression.At(expression.Pos) // as secret as the expression
		name.Str = call.Name
		hint := fault.Hint(name, yaql.Functions())
		if call.Operator() && !name.Secret {
			hint = "; put a space between an operator and a bracket"
		}
		c.e.report(fault.Fault{
			Kind: fault.Function, Pos: name.Pos, Mild: !call.Reached,
			Message: "yaql does not know the function " + name.Describe() + hint,
		})
	}
	return c.unknown(value.Unknown)
}
