package spec

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stoker-k8s/stoker/internal/problem"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// report collects problems and warnings, so that the user sees all of them in one run.
type report struct {
	problems []error
	warnings []string
}

func (r *report) ok() bool   { return len(r.problems) == 0 }
func (r *report) err() error { return errors.Join(r.problems...) }

// fail records err unless it is nil.
func (r *report) fail(err error) {
	if err != nil {
		r.problems = append(r.problems, err)
	}
}

func (r *report) failf(format string, args ...any) { r.fail(fmt.Errorf(format, args...)) }

// failAt records err with the prefix where before each of its problems.
func (r *report) failAt(where string, err error) { r.fail(problem.Prefix(where, err)) }

func (r *report) warnf(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(r.warnings, warning) {
		r.warnings = append(r.warnings, warning)
	}
}

// normalize is label.Normalize, with its findings recorded.
func (r *report) normalize(set label.Set) label.Set {
	normal, warnings, err := label.Normalize(set)
	r.fail(err)
	for _, warning := range warnings {
		r.warnf("%s", warning)
	}
	return normal
}

// warnIfOpened says so if a change of labels ends the allow-list.
func (r *report) warnIfOpened(before, after label.Set) {
	if list := label.MasterLBAllowedCIDRs; list.IsSet(before) && !list.IsSet(after) {
		r.warnf("%s is now empty, and an empty list lets everyone in", list.Name)
	}
}
