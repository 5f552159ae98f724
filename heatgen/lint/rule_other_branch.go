package lint

import (
	"fmt"
	"slices"

	"github.com/stoker-k8s/stoker/heatgen/internal/constraint"
	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/param"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

const otherBranch fault.Kind = "other-branch"

func otherBranchRule() rule {
	return rule{
		name:   otherBranch,
		doc:    "Warns of a fault under the other value of a condition: in a disabled resource, a branch not taken, or a reference to what would be disabled.",
		passes: tryOtherBranches,
	}
}

// tryOtherBranches gives one parameter at a time a value that may turn a condition. Then it looks into all
// branches at once, which reaches those that need several parameters changed, and those of nested stacks.
func tryOtherBranches(c *checker) {
	if c.disabled[otherBranch] || !c.root.usable() {
		return
	}
	const mostValues = 64
	deciders, work, tried := c.root.deciders(), 0, 0
	current := c.newStack(&pass{budget: fault.Budget{Left: -1}}, c.root, nil, c.env.Parameters)
	for _, declared := range c.root.parameters {
		compared, decides := deciders[declared.Name.Str]
		if !decides {
			continue
		}
		for _, v := range otherValues(declared, current.valueOf(declared), compared) {
			if tried++; tried > mostValues || work > workPerPass/2 {
				break
			}
			p := &pass{rule: otherBranch, note: assumption(declared, v), assumed: map[string]*value.Node{declared.Name.Str: v}, shallow: true}
			c.walk(p)
			work += workPerPass - p.budget.Left
		}
	}
	if c.hasConditions() {
		c.walk(&pass{rule: otherBranch, note: "under another value of a condition", undecided: true})
	}
}

func (c *checker) hasConditions() (found bool) {
	for _, t := range c.templates {
		t.eachMap(func(m *value.Node) { found = found || m.Get("if") != nil || m.Get("condition") != nil })
	}
	return found
}

func assumption(declared *param.Parameter, v *value.Node) string {
	if v.Kind == value.Unknown || v.Secret {
		return fmt.Sprintf("if %s has another value", declared)
	}
	return fmt.Sprintf("if %s is %s", declared, v.Describe())
}

// otherValues returns the values worth trying in place of the current one, which may be nil.
func otherValues(declared *param.Parameter, current *value.Node, compared []*value.Node) []*value.Node {
	different := declared.Unknown()
	different.Distinct = true
	candidates := append(slices.Clip(compared), different)
	if declared.Kind == value.Bool {
		candidates = []*value.Node{value.NewBool(true, declared.Name.Pos), value.NewBool(false, declared.Name.Pos)}
	}
	for _, c := range declared.Constraints {
		if c.Kind == constraint.AllowedValues && declared.Kind != value.List {
			candidates = c.Args.Items
		}
	}
	seen := map[string]bool{}
	if current != nil {
		if v, _ := declared.Convert(current); v.Known() {
			seen[v.JSON()] = true
		}
	}
	var values []*value.Node
	for _, candidate := range candidates {
		if candidate == different {
			values = append(values, different)
		} else if v, err := declared.Convert(declared.Protect(candidate)); err == nil && !seen[v.JSON()] && !candidate.Absent() {
			values, seen[v.JSON()] = append(values, v), true
		}
	}
	return values
}

// deciders returns the parameters that conditions read, each with the constants that it is compared with.
func (t *template) deciders() map[string][]*value.Node {
	if t.decidersFound != nil {
		return t.decidersFound
	}
	found := map[string][]*value.Node{}
	note := func(m *value.Node) {
		if name := parameterRead(m); name != nil && found[name.Str] == nil {
			found[name.Str] = []*value.Node{}
		}
		pair := m.Get("equals").Elements()
		for i, side := range pair {
			name, other := side.Get("get_param"), pair[len(pair)-1-i]
			if name.Is(value.String) && (other.Kind != value.Map || other.Falsy()) {
				found[name.Str] = append(found[name.Str], other)
			}
		}
	}
	eachMap(t.section("conditions"), note)
	t.eachMap(func(m *value.Node) {
		if args := m.Get("if").Elements(); len(args) > 0 {
			eachMap(args[0], note)
		}
		eachMap(m.Get("condition"), note)
	})
	t.decidersFound = found
	return found
}
