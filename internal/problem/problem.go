// Package problem words errors that hold several problems, one on each line.
package problem

import (
	"errors"
	"fmt"
	"strings"
)

// Prefix puts where before each problem in err, and returns nil for nil.
// An indented line is advice on the problem before it, and stays as it is.
func Prefix(where string, err error) error {
	if err == nil {
		return nil
	}
	lines := strings.Split(err.Error(), "\n")
	if len(lines) == 1 {
		return fmt.Errorf("%s%w", where, err)
	}
	for i, line := range lines {
		if !strings.HasPrefix(line, " ") {
			lines[i] = where + line
		}
	}
	return errors.New(strings.Join(lines, "\n"))
}
