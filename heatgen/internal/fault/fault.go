// Package fault carries what the parser, the evaluator and the checks find to the linter.
package fault

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stoker-k8s/stoker/heatgen/internal/value"
	"github.com/stoker-k8s/stoker/internal/suggest"
)

// Kind is the name of the rule that a fault breaks.
type Kind string

// The kinds that are found below the linter. Its rules name the others.
const (
	Syntax           Kind = "syntax"
	Limit            Kind = "limit"
	DuplicateKey     Kind = "duplicate-key"
	MissingFile      Kind = "missing-file"
	NotChecked       Kind = "not-checked"
	Environment      Kind = "environment"
	Parameter        Kind = "parameter"
	ParameterValue   Kind = "parameter-value"
	Condition        Kind = "condition"
	Function         Kind = "function"
	Reference        Kind = "reference"
	UnknownProperty  Kind = "unknown-property"
	RequiredProperty Kind = "required-property"
	PropertyValue    Kind = "property-value"
	TypeRule         Kind = "type-rule"
)

// Fault is something wrong at one place.
type Fault struct {
	Kind    Kind
	Pos     value.Pos
	Message string
	// Mild marks what Heat never refuses.
	Mild bool
}

// Sink receives faults.
type Sink func(Fault)

// Discard is the sink that drops everything.
func Discard(Fault) {}

// Reportf reports a fault.
func (s Sink) Reportf(kind Kind, pos value.Pos, format string, args ...any) {
	s(Fault{Kind: kind, Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// Warnf reports a mild fault.
func (s Sink) Warnf(kind Kind, pos value.Pos, format string, args ...any) {
	s(Fault{Kind: kind, Pos: pos, Message: fmt.Sprintf(format, args...), Mild: true})
}

// UnknownKeys reports each key of a map that is not allowed, and returns whether there was one.
// The place completes "unknown key ... in".
func (s Sink) UnknownKeys(kind Kind, n *value.Node, place string, allowed ...string) (found bool) {
	for key := range n.Entries() {
		if !slices.Contains(allowed, key.Str) {
			s.Reportf(kind, key.Pos, "unknown key %s in %s%s", key.Describe(), place, Choices(key, allowed))
			found = true
		}
	}
	return found
}

// Hint returns a "did you mean" for the end of a message, or "". It gives nothing away about a secret.
func Hint(word *value.Node, candidates []string) string {
	const longestName = 200
	if word.Secret || word.Kind != value.String || len(word.Str) > longestName {
		return ""
	}
	return suggest.Hint(word.Str, candidates)
}

// Choices is [Hint], but lists the candidates if none is near.
func Choices(word *value.Node, candidates []string) string {
	if hint := Hint(word, candidates); hint != "" || len(candidates) == 0 {
		return hint
	}
	return "; use one of " + strings.Join(candidates, ", ")
}

// Budget bounds the work of one check, in units of about a byte handled.
type Budget struct {
	Left int
}

// The prices of looking at one value, and of trying one candidate for a hint.
const (
	NodeCost = 64
	HintCost = 256
)

// Spend takes from the budget. The call that exhausts it reports a fault; it and all later ones return false.
func (b *Budget) Spend(cost int, pos value.Pos, report Sink) bool {
	if b.Left < 0 {
		return false
	}
	if b.Left -= cost; b.Left < 0 {
		report.Reportf(Limit, pos, "the stack expands to more than stoker will evaluate")
	}
	return b.Left >= 0
}
