package heatgen

// Condition is true or false before any resource is made. It may read parameters, but no resource.
type Condition interface {
	condition() any
}

// Test is a function that serves both as a Condition and as a Boolean value.
type Test interface {
	Condition
	Boolean
}

// ConditionName is a condition of the conditions section.
type ConditionName string

func (n ConditionName) condition() any { return string(n) }
func (b Bool) condition() any          { return bool(b) }
func (c call) condition() any          { return c }

func conditionTree(c Condition) any {
	if c == nil {
		return nil
	}
	return c.condition()
}

// AddCondition names a condition. One that uses another may be added before it, through ConditionName.
func (t *Template) AddCondition(name string, c Condition) ConditionName {
	t.add(&t.conditions, "condition", name, conditionTree(c))
	return ConditionName(name)
}

// Equals holds if a and b are equal.
func Equals(a, b Value) Condition { return call{"equals", []any{treeOf(a), treeOf(b)}} }

// Not holds if c does not.
func Not(c Condition) Condition { return call{"not", conditionTree(c)} }

// And holds if all its conditions do.
func And(a, b Condition, more ...Condition) Condition { return combine("and", a, b, more) }

// Or holds if any of its conditions does.
func Or(a, b Condition, more ...Condition) Condition { return combine("or", a, b, more) }

func combine(name string, a, b Condition, more []Condition) call {
	args := []any{conditionTree(a), conditionTree(b)}
	for _, c := range more {
		args = append(args, conditionTree(c))
	}
	return call{name, args}
}

// Contains holds if item is in list.
func Contains(item Value, list List) Test { return call{"contains", []any{treeOf(item), treeOf(list)}} }

// IsTrue makes a Condition of a boolean parameter or a YAQL expression.
func IsTrue(b Boolean) Condition { return booleanCondition{b} }

type booleanCondition struct{ value Boolean }

func (b booleanCondition) condition() any { return treeOf(b.value) }
