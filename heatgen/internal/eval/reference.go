package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

// PseudoParameters are those that Heat defines in every stack.
var PseudoParameters = []string{"OS::stack_id", "OS::stack_name", "OS::project_id"}

func getParam(c Call, args *value.Node) *value.Node {
	name, path := args, []*value.Node(nil)
	if len(args.Elements()) > 0 {
		name, path = args.Items[0], args.Items[1:]
	} else if args.Kind == value.Unknown {
		return c.unknown(value.Unknown)
	}
	if !c.expect(name, "the name of a parameter", value.String) {
		return c.unknown(value.Unknown)
	}
	binding, ok := c.e.scope.Parameters[name.Str]
	switch {
	case !ok && slices.Contains(PseudoParameters, name.Str):
		return c.unknown(value.String)
	case !ok:
		c.missingParameter(name)
		return c.unknown(value.Unknown)
	case binding.Fault != nil:
		c.e.report(*binding.Fault)
	}
	result := binding.Value
	for _, step := range path {
		result = descend(result, step)
	}
	result = result.At(c.Pos)
	if binding.Value.Secret {
		c.e.secretsRead++
	}
	return result
}

func (c Call) missingParameter(name *value.Node) {
	hint := "; it is a resource, so use get_resource"
	if exists, _ := c.e.scope.Resource(name.Str); !exists {
		if !c.e.Spend(fault.HintCost*len(c.e.scope.Parameters), c.Pos) {
			return
		}
		hint = fault.Hint(name, append(slices.Collect(maps.Keys(c.e.scope.Parameters)), PseudoParameters...))
	}
	c.e.report.Reportf(fault.Reference, name.Pos, "there is no parameter %s%s", name.Describe(), hint)
}

// descend takes one step into a value. A step that leads nowhere gives the empty string, as in Heat.
func descend(n, step *value.Node) *value.Node {
	if n.Kind == value.Unknown || step.Kind == value.Unknown {
		return value.NewUnknown(value.Unknown, n.Pos)
	}
	var item *value.Node
	switch {
	case n.Kind == value.Map && step.Kind == value.String:
		item = n.Get(step.Str)
	case n.Kind == value.List && step.Kind != value.Float:
		item = element(n, step)
	case n.Kind == value.String && n.Str != "" && step.Kind != value.Float:
		item = element(n.Split(""), step)
	}
	if item == nil {
		return value.NewString("", n.Pos)
	}
	return item
}

// element indexes a list as Python does. It returns nil for an index that is no number or out of range.
func element(list, index *value.Node) *value.Node {
	i, ok := index.ToInt()
	length := float64(len(list.Items))
	switch {
	case !ok || i.Num >= length || i.Num < -length:
		return nil
	case i.Num < 0:
		return list.Items[int(length+i.Num)]
	default:
		return list.Items[int(i.Num)]
	}
}

// Target returns the evaluated name of the resource that the call refers to, or nil if it is no such call.
func (c Call) Target() *value.Node {
	switch {
	case c.Name == "get_resource":
		return c.e.Eval(c.Args)
	case c.Name == "get_attr" && len(c.Args.Elements()) > 0:
		return c.e.Eval(c.Args.Items[0])
	case c.Name == "Ref" && !c.e.has(c.fn.removed) && c.Args.Kind == value.String:
		if exists, _ := c.e.scope.Resource(c.Args.Str); exists {
			return c.Args
		}
	}
	return nil
}

func getResource(c Call, name *value.Node) *value.Node {
	exists, nullID := c.e.scope.Resource(name.Str)
	switch {
	case !exists:
		return c.unknown(value.Unknown)
	case !c.e.scope.Placeholders:
		return c.unknown(value.String)
	case nullID:
		return &value.Node{Kind: value.Null, Pending: true, Pos: c.Pos}
	default:
		return &value.Node{Kind: value.String, Str: name.Str, Pos: c.Pos}
	}
}

func ref(c Call, name *value.Node) *value.Node {
	if exists, _ := c.e.scope.Resource(name.Str); exists {
		return getResource(c, name)
	}
	if !c.expect(name, "the name", value.String) {
		return c.unknown(value.Unknown)
	}
	return getParam(c, name)
}

func getAttrShape(c Call) bool {
	if c.e.has(Liberty) {
		return listShape(1, many, "[resource] or [resource, attribute, ...]")(c)
	}
	return listShape(2, many, "[resource, attribute, ...] before version "+string(Liberty))(c)
}

func getAttr(c Call, _ *value.Node) *value.Node {
	if c.e.scope.Placeholders {
		return &value.Node{Kind: value.Null, Pending: true, Pos: c.Pos}
	}
	return c.unknown(value.Unknown)
}

func getFile(c Call, name *value.Node) *value.Node {
	if !c.expect(name, "the name of a file", value.String) {
		return c.unknown(value.String)
	}
	if text := c.e.scope.File(name.Str); text != nil {
		return text.At(c.Pos)
	}
	return c.failed(c.Pos, "needs the name of the file written out, because files are collected before functions run")
}

func facadeShape(parts ...string) func(Call) bool {
	return func(c Call) bool {
		return c.e.IsCall(c.Args) || slices.Contains(parts, c.Args.Str) || c.usage("one of "+strings.Join(parts, ", "))
	}
}

func facade(c Call, _ *value.Node) *value.Node {
	if !c.e.scope.Nested {
		return c.failed(c.Pos, "works only in a nested template")
	}
	return c.unknown(value.Unknown)
}
