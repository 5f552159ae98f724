package yaql

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed functions.txt
var functionTable string

// Functions returns the names of the functions that Heat offers to an expression, sorted.
var Functions = sync.OnceValue(func() []string {
	_, names, _ := strings.Cut(functionTable, "\n") // after the header
	return strings.Fields(names)
})

// Call is a use of a function or a method.
type Call struct {
	Name string
	// Reached tells that the call is made whatever the data is. YAQL looks a name up only then.
	Reached bool
}

// Operator reports whether the name is that of an operator, which YAQL takes for a function if a bracket touches it.
func (c Call) Operator() bool { return c.Name == "not" || slices.Contains(binaryOperators, c.Name) }

// UnknownCall returns the first call of a function that does not exist.
// One that is reached goes before the others.
func UnknownCall(calls []Call) (unknown Call, found bool) {
	// An expression may define functions of its own.
	if slices.ContainsFunc(calls, func(c Call) bool { return strings.TrimRight(c.Name, "_") == "def" }) {
		return Call{}, false
	}
	for _, c := range calls {
		_, exists := slices.BinarySearch(Functions(), strings.TrimRight(c.Name, "_"))
		if !exists && (!found || c.Reached && !unknown.Reached) {
			unknown, found = c, true
		}
	}
	return unknown, found
}
