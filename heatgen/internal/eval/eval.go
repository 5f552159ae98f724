// Package eval evaluates HOT's intrinsic functions and conditions as far as that can be done offline.
package eval

import (
	"fmt"
	"slices"

	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

// Binding is the value of a parameter.
type Binding struct {
	Value *value.Node
	// Fault is reported if the parameter is read. Heat does not look at the others of a nested stack.
	Fault *fault.Fault
}

// Scope is what the functions of one stack can refer to.
type Scope struct {
	Version    Version
	Parameters map[string]Binding
	Conditions *value.Node
	// Resource tells whether the stack has a resource, and whether Heat validates with null for its id.
	Resource func(name string) (exists, nullID bool)
	// File returns the text of a file, an Unknown if that is not to be had, or nil if there is no such file.
	File   func(name string) *value.Node
	Nested bool

	// Placeholders makes ids and attributes what they are while Heat validates. Otherwise they are Unknown.
	Placeholders bool
	// Undecided leaves every condition open, so that all branches are looked at.
	Undecided bool
	Budget    *fault.Budget
	Report    fault.Sink
}

// Evaluator evaluates within one stack. A call that fails is reported, and its result is Unknown.
type Evaluator struct {
	scope     Scope
	functions map[string]*function
	report    fault.Sink

	inCondition bool
	decided     map[string]Truth
	depth       int
	// secretsRead counts the reads of hidden parameters, to tell which results are made from one.
	secretsRead int
}

// New returns an evaluator.
func New(scope Scope) *Evaluator {
	return &Evaluator{scope: scope, functions: functions(), report: scope.Report, decided: map[string]Truth{}}
}

// ReportingTo runs work with the faults that it meets sent to another sink.
func (e *Evaluator) ReportingTo(report fault.Sink, work func()) {
	previous := e.report
	e.report = func(f fault.Fault) {
		if f.Kind == fault.Limit {
			e.scope.Report(f)
		} else {
			report(f)
		}
	}
	work()
	e.report = previous
}

// Report reports a fault to the current sink.
func (e *Evaluator) Report(f fault.Fault) { e.report(f) }

// Spend charges the budget of the check, and reports whether any is left.
func (e *Evaluator) Spend(cost int, pos value.Pos) bool {
	return e.scope.Budget.Spend(cost, pos, e.scope.Report)
}

// Call is a use of a function.
type Call struct {
	Name string
	Pos  value.Pos
	// Args is what stands under the name, not evaluated.
	Args *value.Node
	// Uncertain tells that the call is in a branch that may not be taken.
	Uncertain bool

	e  *Evaluator
	fn *function
}

// call recognises a map with one key that names a function of this version.
func (e *Evaluator) call(n *value.Node) (Call, bool) {
	if len(n.Keys) != 1 {
		return Call{}, false
	}
	key := n.Keys[0]
	fn := e.functions[key.Str]
	if fn == nil || !e.has(fn.since) && (!e.inCondition || !e.has(fn.inConditions)) {
		return Call{}, false
	}
	return Call{Name: key.Str, Pos: key.Pos, Args: n.Items[0], e: e, fn: fn}, true
}

func (e *Evaluator) has(since Version) bool { return since != "" && since <= e.scope.Version }

// IsCall reports whether n is a call of a function.
func (e *Evaluator) IsCall(n *value.Node) bool {
	_, ok := e.call(n)
	return ok
}

// Eval returns n with each call replaced by its result.
func (e *Evaluator) Eval(n *value.Node) *value.Node {
	if len(n.Items) == 0 {
		return n
	}
	if !e.Spend(fault.NodeCost*len(n.Items), n.Pos) {
		return value.NewUnknown(value.Unknown, n.Pos)
	}
	var result *value.Node
	if c, ok := e.call(n); ok {
		result = c.evaluate()
	} else if result = n.Rebuild(e.Eval); slices.ContainsFunc(result.Elements(), isOptional) {
		return value.NewUnknown(value.List, n.Pos)
	}
	if result.Size() > value.MaxSize {
		return e.tooLarge(n.Pos)
	}
	return result
}

func isOptional(n *value.Node) bool { return n.Optional }

func (e *Evaluator) tooLarge(pos value.Pos) *value.Node {
	e.report.Reportf(fault.Limit, pos, "this evaluates to more than %d bytes", value.MaxSize)
	return value.NewUnknown(value.Unknown, pos)
}

func (c Call) evaluate() *value.Node {
	e := c.e
	if !c.CheckShape() || !c.checkNotRemoved() {
		return c.unknown(value.Unknown)
	}
	if c.Name == "if" {
		return c.evaluateIf()
	}
	secretsBefore := e.secretsRead
	args := e.Eval(c.Args)
	if !e.Spend(args.Size(), c.Pos) {
		return c.unknown(value.Unknown)
	}
	result := c.fn.result(c, args)
	if e.secretsRead != secretsBefore && result.Size() <= value.MaxSize {
		result = result.Hide()
	}
	return result
}

// Calls visits the calls in n, outermost first. Of an "if" it visits the branches that may be taken.
func (e *Evaluator) Calls(n *value.Node, visit func(Call)) { e.calls(n, false, visit) }

func (e *Evaluator) calls(n *value.Node, uncertain bool, visit func(Call)) {
	if n == nil || len(n.Items) == 0 || !e.Spend(fault.NodeCost*len(n.Items), n.Pos) {
		return
	}
	c, ok := e.call(n)
	if ok {
		c.Uncertain = uncertain
		visit(c)
	}
	if !ok || c.Name != "if" || e.inCondition {
		for _, item := range n.Items {
			e.calls(item, uncertain, visit)
		}
		return
	}
	if c.CheckShape() {
		truth := e.Decide(c.Args.Items[0])
		c.eachBranch(truth, func(branch *value.Node) { e.calls(branch, uncertain || truth == Maybe, visit) })
	}
}

// CheckShape reports what Heat refuses when it first reads the call, and returns whether there was nothing.
func (c Call) CheckShape() bool {
	switch {
	case c.e.has(c.fn.removed):
		return true
	case c.e.inCondition && !c.e.has(c.fn.inConditions):
		c.e.report.Reportf(fault.Condition, c.Pos, "%s cannot be used in a condition of version %s", c.Name, c.e.scope.Version)
		return false
	default:
		return c.fn.shape == nil || c.fn.shape(c)
	}
}

// Validate reports what Heat refuses in a call that it does not evaluate. References are left to the caller.
func (c Call) Validate() {
	if c.CheckShape() && c.checkNotRemoved() && c.fn.validate != nil {
		c.fn.validate(c)
	}
}

func (c Call) checkNotRemoved() bool {
	return !c.e.has(c.fn.removed) || c.fail(c.Pos, "was removed from HOT in version %s", c.fn.removed)
}

// fail reports a fault of the call and returns false.
func (c Call) fail(pos value.Pos, format string, args ...any) bool {
	c.e.report.Reportf(fault.Function, pos, "%s %s", c.Name, fmt.Sprintf(format, args...))
	return false
}

// failed is fail for those who must return a result.
func (c Call) failed(pos value.Pos, format string, args ...any) *value.Node {
	c.fail(pos, format, args...)
	return c.unknown(value.Unknown)
}

func (c Call) usage(form string) bool { return c.fail(c.Pos, "takes %s", form) }

func (c Call) unknown(like value.Kind) *value.Node { return value.NewUnknown(like, c.Pos) }

// expect reports an argument that is not of a kind, and returns whether it is known to be of one.
// The first kind is named in the message.
func (c Call) expect(arg *value.Node, role string, kinds ...value.Kind) bool {
	if !arg.MayBe(kinds...) {
		c.fail(arg.Pos, "needs %s as %s, not %s", kinds[0], role, arg.Describe())
		return false
	}
	return arg.Kind != value.Unknown
}

// arguments returns the evaluated list of arguments, if it is known and has enough of them.
func (c Call) arguments(args *value.Node, least int, form string) ([]*value.Node, bool) {
	if !args.MayBe(value.List) || args.Kind == value.List && len(args.Items) < least {
		return nil, c.usage(form)
	}
	return args.Items, args.Kind == value.List
}

// field returns an argument of a map. One that an "if" has omitted is null.
func field(args *value.Node, key string) *value.Node {
	if item := args.Get(key); item != nil {
		return item
	}
	return &value.Node{Kind: value.Null, Pos: args.Pos}
}

// writtenMap reports whether n is written as a map, not as a call.
func (c Call) writtenMap(n *value.Node) bool { return n.Kind == value.Map && !c.e.IsCall(n) }

// checkKeys checks that the arguments are written as a map with certain keys.
func (c Call) checkKeys(form string, required ...string) bool {
	if !c.writtenMap(c.Args) {
		return c.usage(form)
	}
	for _, name := range required {
		if c.Args.Get(name) != nil {
			continue
		}
		for key := range c.Args.Entries() {
			if hint := fault.Hint(key, []string{name}); hint != "" {
				return c.fail(key.Pos, "has no argument %s%s", key.Describe(), hint)
			}
		}
		return c.fail(c.Pos, "needs the argument %q", name)
	}
	return true
}
