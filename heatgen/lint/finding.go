package lint

import (
	"errors"
	"fmt"
	"slices"
)

// Severity tells a fault that stops a stack from one that Heat lets through.
type Severity string

// The severities of a finding.
const (
	// Error is a fault for which Heat refuses to create the stack.
	Error Severity = "error"
	// Warning is something that Heat accepts and that is probably a mistake, or that could not be checked.
	Warning Severity = "warning"
)

// Finding is one fault at one place. It never holds the value of a hidden parameter.
type Finding struct {
	Severity Severity `json:"severity"`
	File     string   `json:"file"`
	// Line and Column count from 1. A column is a character, not a byte.
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Rule    string `json:"rule"`
	Message string `json:"message"`
	// Source is the text of the line. It is empty if the line is very long or may hold a secret.
	Source string `json:"source,omitempty"`
}

// String formats the finding as "file:line:col: message [rule]". A warning's message follows "warning: ".
func (f Finding) String() string {
	prefix := ""
	if f.Severity == Warning {
		prefix = "warning: "
	}
	return fmt.Sprintf("%s:%d:%d: %s%s [%s]", f.File, f.Line, f.Column, prefix, f.Message, f.Rule)
}

// Findings is a list of findings, sorted by file and position.
type Findings []Finding

// Valid reports whether there is nothing worse than a warning.
func (fs Findings) Valid() bool {
	return !slices.ContainsFunc(fs, func(f Finding) bool { return f.Severity == Error })
}

// Err returns an error that lists the findings of severity Error, one a line, or nil if there are none.
func (fs Findings) Err() error {
	var errs []error
	for _, f := range fs {
		if f.Severity == Error {
			errs = append(errs, errors.New(f.String()))
		}
	}
	return errors.Join(errs...)
}
