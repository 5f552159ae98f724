package eval

import (
	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

// Truth is the outcome of a condition.
type Truth uint8

// The outcomes. Maybe is that of a condition that depends on something unknown, or that is faulty.
const (
	Maybe Truth = iota
	False
	True
	deciding
)

const maxConditionChain = 200

func truthOf(b bool) Truth {
	if b {
		return True
	}
	return False
}

func (t Truth) node(pos value.Pos) *value.Node {
	if t == Maybe {
		return value.NewUnknown(value.Bool, pos)
	}
	return value.NewBool(t == True, pos)
}

// asCondition runs work with the functions of conditions in place of the usual ones.
// A secret that only decides a condition is not part of the value that the condition selects.
func (e *Evaluator) asCondition(work func()) {
	previous, secretsRead := e.inCondition, e.secretsRead
	e.inCondition = true
	work()
	e.inCondition, e.secretsRead = previous, secretsRead
}

// Decide evaluates the condition of a resource, an output or an "if": a name, a boolean or a call.
func (e *Evaluator) Decide(condition *value.Node) Truth {
	if condition.Absent() {
		return True
	}
	var truth Truth
	e.asCondition(func() { truth = e.truth(e.Eval(condition)) })
	if e.scope.Undecided {
		return Maybe
	}
	return truth
}

// CheckDefinition reports what Heat refuses in a named condition even if nothing uses it.
func (e *Evaluator) CheckDefinition(name, definition *value.Node) {
	e.asCondition(func() {
		if definition.Kind != value.Bool && !e.IsCall(definition) {
			e.notBoolean(name, definition)
		}
		e.Calls(definition, Call.Validate)
	})
}

func (e *Evaluator) notBoolean(name, found *value.Node) {
	hint := ""
	if len(found.Keys) == 1 {
		hint = fault.Hint(found.Keys[0], []string{"equals", "not", "and", "or", "get_param"})
	}
	e.report.Reportf(fault.Condition, found.Pos, "condition %s must be true or false, not %s%s", name.Describe(), found.Describe(), hint)
}

// truth takes an evaluated condition, which may be the name of another.
func (e *Evaluator) truth(n *value.Node) Truth {
	switch {
	case n.Kind == value.Null:
		return True
	case n.Kind == value.Bool:
		return truthOf(n.Truthy())
	case n.Kind == value.String && e.scope.Conditions.Get(n.Str) != nil:
		return e.named(n)
	case n.Kind == value.String:
		if e.scope.Conditions != nil && !e.Spend(fault.HintCost*len(e.scope.Conditions.Keys), n.Pos) {
			return Maybe
		}
		e.report.Reportf(fault.Condition, n.Pos, "there is no condition %s%s", n.Describe(), fault.Hint(n, e.scope.Conditions.Names()))
	case !n.MayBe(value.Bool, value.String):
		e.report.Reportf(fault.Condition, n.Pos, "a condition is a name, a boolean or a condition function, not %s", n.Describe())
	}
	return Maybe
}

func (e *Evaluator) named(name *value.Node) Truth {
	truth, seen := e.decided[name.Str]
	switch {
	case truth == deciding:
		e.report.Reportf(fault.Condition, name.Pos, "condition %s depends on itself", name.Describe())
		return Maybe
	case seen:
		return truth
	case e.depth == maxConditionChain:
		e.report.Reportf(fault.Limit, name.Pos, "more than %d conditions refer to one another in a row", maxConditionChain)
		return Maybe
	}
	e.decided[name.Str] = deciding
	e.depth++
	// The outcome is remembered, so its faults must not go to a sink that drops them.
	e.ReportingTo(e.scope.Report, func() {
		if result := e.Eval(e.scope.Conditions.Get(name.Str)); result.Kind == value.Bool {
			truth = truthOf(result.Truthy())
		} else if !result.MayBe(value.Bool) {
			e.notBoolean(name, result)
		}
	})
	e.depth--
	e.decided[name.Str] = truth
	return truth
}

func ifShape(c Call) bool {
	if c.e.has(Wallaby) {
		return listShape(2, 3, "[condition, value if true] or [condition, value if true, value if false]")(c)
	}
	return listShape(3, 3, "[condition, value if true, value if false] before version "+string(Wallaby))(c)
}

// Omits reports whether the call is an "if" with two arguments whose condition is false.
func (c Call) Omits() bool {
	return c.Name == "if" && c.e.has(Wallaby) && len(c.Args.Elements()) == 2 && c.e.Decide(c.Args.Items[0]) == False
}

// eachBranch visits the branches of an "if" that may be taken. Heat does not look at the other one,
// so when it is imitated, nothing is reported from branches that are open.
func (c Call) eachBranch(truth Truth, visit func(branch *value.Node)) {
	whenTrue, whenFalse := c.Args.Items[1], &value.Node{Kind: value.Omitted, Pos: c.Pos}
	if len(c.Args.Items) == 3 {
		whenFalse = c.Args.Items[2]
	}
	both := func() { visit(whenTrue); visit(whenFalse) }
	switch {
	case truth == True:
		visit(whenTrue)
	case truth == False:
		visit(whenFalse)
	case c.e.scope.Placeholders:
		c.e.ReportingTo(fault.Discard, both)
	default:
		both()
	}
}

func (c Call) evaluateIf() *value.Node {
	var results []*value.Node
	c.eachBranch(c.e.Decide(c.Args.Items[0]), func(branch *value.Node) { results = append(results, c.e.Eval(branch)) })
	if len(results) == 1 {
		return results[0]
	}
	either := c.unknown(value.Unknown)
	for _, result := range results {
		either.Optional = either.Optional || result.Optional || result.Kind == value.Omitted
	}
	return either
}

func equals(c Call, args *value.Node) *value.Node {
	pair, ok := c.arguments(args, 2, "[value, value]")
	switch {
	case ok && args.Known():
		return value.NewBool(value.Equal(pair[0], pair[1]), c.Pos)
	case ok && (pair[0].Distinct && pair[1].Known() || pair[1].Distinct && pair[0].Known()):
		return False.node(c.Pos)
	default:
		return Maybe.node(c.Pos)
	}
}

func notShape(c Call) bool { return !c.Args.Absent() || c.usage("a condition") }

func not(c Call, args *value.Node) *value.Node {
	truth := c.e.truth(args)
	if truth != Maybe {
		truth = truthOf(truth == False)
	}
	return truth.node(c.Pos)
}

// junction is "and" if the outcome that settles it is False, and "or" if it is True.
func junction(settling Truth) func(Call, *value.Node) *value.Node {
	return func(c Call, args *value.Node) *value.Node {
		outcome := truthOf(settling == False)
		for _, arg := range args.Elements() {
			truth := c.e.truth(arg)
			if truth == settling || truth == Maybe && outcome != settling {
				outcome = truth
			}
			if outcome == settling && c.e.scope.Placeholders {
				break // Heat looks no further
			}
		}
		return outcome.node(c.Pos)
	}
}
