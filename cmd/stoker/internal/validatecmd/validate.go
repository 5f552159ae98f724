// Package validatecmd holds the commands that read HOT templates offline.
package validatecmd

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/heatgen/lint"
)

// Validate returns the command "stack validate".
func Validate() *cli.Command { return &cli.Command{Name: "validate"} }

// Graph returns the command "stack graph".
func Graph() *cli.Command { return &cli.Command{Name: "graph"} }

// WriteText prints each finding above its source line.
func WriteText(w io.Writer, findings lint.Findings) error {
	for _, f := range findings {
		fmt.Fprintln(w, f)
	}
	return nil
}
