package lint

import (
	"slices"
	"strings"

	"github.com/stoker-k8s/stoker/heatgen/internal/eval"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func attributeRule() rule {
	return rule{
		name: "attribute",
		doc:  "get_attr must name an attribute of the resource, of a group's members, or an output of a nested template.",
		stack: func(p reporter, s *stack) {
			for _, r := range s.resources {
				if r.validated() {
					checkGetAttrs(p, s, r.references)
				}
			}
			for _, o := range s.outputs {
				checkGetAttrs(p, s, o.calls)
			}
		},
	}
}

func checkGetAttrs(p reporter, s *stack, calls []eval.Call) {
	for _, c := range calls {
		if c.Name == "get_attr" && len(c.Args.Elements()) > 1 && !s.halted {
			checkGetAttr(p, s, c)
		}
	}
}

func checkGetAttr(p reporter, s *stack, c eval.Call) {
	args := s.eval.Eval(c.Args).Elements()
	if len(args) < 2 || args[0].Kind != value.String || s.resource(args[0].Str) == nil {
		return
	}
	if args[1].Kind == value.Null && !args[1].Pending && s.template.version >= eval.Liberty {
		return // the same as naming no attribute
	}
	if !args[1].MayBe(value.String) {
		p.errorf(args[1].Pos, "get_attr needs the name of an attribute, not %s", args[1].Describe())
		return
	}
	for _, step := range args[2:] {
		if (step.Kind == value.List || step.Kind == value.Map) && s.template.version >= eval.Juno {
			p.errorf(step.Pos, "get_attr takes keys and indexes after the attribute, not %s", step.Kind)
		}
	}
	if s.template.version < eval.Juno {
		args = args[:2] // the resource does not get to see the path
	}
	checkAttribute(p, s.resource(args[0].Str), args[1:])
}

// checkAttribute checks the first step of a path, and follows it into the members of a group.
func checkAttribute(p reporter, r *resource, path []*value.Node) {
	if len(path) == 0 || path[0].Kind != value.String || r.typ == nil {
		return
	}
	s, name := r.stack, path[0]
	if rest, toMember := memberPath(r, path); toMember {
		if nested := r.nested(); nested != nil && s.checks(r.enabled) {
			for _, member := range nested.resources {
				checkAttribute(p, member, rest)
			}
		}
		return
	}
	// Heat takes any name for a nested template's, but fails if it is no output.
	open := r.typ.DynamicAttributes && (s.pass.imitating || r.provider == nil && !r.is(autoScalingGroup) ||
		strings.HasPrefix(name.Str, "resource."))
	if !open && !slices.Contains(r.typ.Attributes, name.Str) {
		p.errorf(name.Pos, "%s has no attribute %s%s", r.typeName().Str, name.Describe(), s.hint(name, r.typ.Attributes))
	}
}

// memberPath returns the path that a group asks its members for, if it passes this one on.
func memberPath(group *resource, path []*value.Node) (rest []*value.Node, ok bool) {
	name := path[0]
	parts := strings.SplitN(name.Str, ".", 3)
	switch scaling := group.is(autoScalingGroup); {
	case !scaling && !group.is(resourceGroup) && !group.is(resourceChain) || !group.stack.checks(group.enabled):
		return nil, false
	case parts[0] == "resource" && len(parts) > 1:
		// Heat validates only the first member of a group, and the members of a chain differ.
		if group.is(resourceChain) || group.is(resourceGroup) && parts[1] != "0" && group.stack.pass.imitating {
			return nil, true
		}
		if len(parts) == 2 {
			return path[1:], true
		}
		attribute := name.At(name.Pos)
		attribute.Str = parts[2]
		return append([]*value.Node{attribute}, path[1:]...), true
	case scaling:
		return path[1:], name.Str == "outputs" || name.Str == "outputs_list"
	case name.Str == "attributes":
		return path[1:], true
	default:
		return path, !slices.Contains(group.typ.Attributes, name.Str)
	}
}
