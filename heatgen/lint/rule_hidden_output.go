package lint

import (
	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func hiddenOutputRule() rule {
	return rule{
		name: "hidden-output",
		doc:  "Warns of a hidden parameter that reaches an output, where every reader of the stack can see it.",
		stack: func(p reporter, s *stack) {
			for _, o := range s.outputs {
				if !s.pass.imitating {
					leak{p: p, stack: s, output: o.name, followed: map[*resource]bool{}}.follow(o.value)
				}
			}
		},
	}
}

// echoes lists the attributes that give back a property.
var echoes = []struct{ typeName, attribute, property string }{
	{"OS::Heat::Value", "value", "value"},
	{"OS::Heat::SoftwareConfig", "config", "config"},
	{"OS::Heat::StructuredConfig", "config", "config"},
	{"OS::Heat::CloudConfig", "config", "cloud_config"},
	{"OS::Barbican::Secret", "decrypted_payload", "payload"},
}

// echoedProperty returns the property, as it is written, that a path of get_attr gives back, or nil.
func echoedProperty(r *resource, path []*value.Node) *value.Node {
	for _, echo := range echoes {
		if r.is(echo.typeName) && (len(path) == 0 || path[0].Str == echo.attribute) {
			return r.definition.Get("properties").Get(echo.property)
		}
	}
	return nil
}

// leak follows the value of an output back to its parameters.
type leak struct {
	p        reporter
	stack    *stack
	output   *value.Node
	followed map[*resource]bool
}

func (l leak) follow(n *value.Node) {
	if n == nil || len(n.Items) == 0 || !l.stack.eval.Spend(fault.NodeCost*len(n.Items), n.Pos) {
		return
	}
	if !l.stack.eval.IsCall(n) {
		for _, item := range n.Items {
			l.follow(item)
		}
		return
	}
	switch function, args := n.Keys[0], n.Items[0]; {
	case function.Str == "digest":
	case function.Str == "if" && len(args.Elements()) > 0:
		l.follow(value.NewList(args.Items[1:], args.Pos))
	case function.Str == "get_attr" && len(args.Elements()) > 0:
		if r := l.stack.resource(args.Items[0].Str); r != nil && !l.followed[r] {
			if property := echoedProperty(r, args.Items[1:]); property != nil {
				l.followed[r] = true
				l.follow(property)
			}
		}
	case parameterRead(n) != nil:
		name := parameterRead(n).Str
		if binding, ok := l.stack.parameters[name]; ok && binding.Value.Secret {
			l.p.warnf(function.Pos, "the hidden value of parameter %q reaches output %q", name, l.output.Str)
		}
	default:
		l.follow(args)
	}
}
