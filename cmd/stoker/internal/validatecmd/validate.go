// Package validatecmd holds the commands that read HOT templates offline.
package validatecmd

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/heatgen/lint"
)

// Validate returns the command "stack validate".
func Validate() *cli.Command {
	return &cli.Command{
		Name:      "validate",
		Usage:     "Check HOT templates offline, as strictly as Heat's create",
		ArgsUsage: "FILE|DIRECTORY...",
		Description: "A parameter without a value is unknown, not an error. A directory is searched for templates.\n" +
			"Exits 0 if all are valid, 1 if one is not, and 2 on wrong usage.",
		DisableSliceFlagSeparator: true,
		Flags: slices.Concat(inputFlags(), CheckFlags(), []cli.Flag{
			&cli.StringSliceFlag{Name: "template", Aliases: []string{"t"}, Usage: "another way to name a `FILE`"},
			&cli.StringFlag{Name: "format", Aliases: []string{"f"}, Value: "text", Usage: "print findings as `FORMAT`: text, json or sarif"},
			&cli.BoolFlag{Name: "strict", Usage: "fail on warnings too"},
		}),
		Action: validate,
	}
}

func validate(ctx context.Context, cmd *cli.Command) error {
	env := console.From(cmd)
	write, err := choose(cmd, map[string]writer{"text": WriteText, "json": writeJSON, "sarif": writeSARIF})
	if err != nil {
		return err
	}
	inputs, err := readInputs(cmd)
	if err != nil {
		return err
	}
	templates, err := findTemplates(append(cmd.Args().Slice(), cmd.StringSlice("template")...))
	if err != nil {
		return err
	}
	opts, err := CheckOptions(ctx, cmd)
	if err != nil {
		return err
	}
	stacks := make([]lint.Paths, len(templates))
	for i, template := range templates {
		stacks[i] = inputs
		stacks[i].Template = template
	}
	// Parsed files stay in memory to the end, so frequent collections find little to free.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	results, readErr := lint.CheckFiles(stacks, opts)
	findings := merge(results)
	if err := write(env.Stdout, findings); err != nil {
		return err
	}
	if readErr != nil {
		return readErr
	}
	if cmd.String("format") == "text" {
		fmt.Fprintln(env.Stderr, summary(len(templates), findings))
	}
	if !findings.Valid() || cmd.Bool("strict") && len(findings) > 0 {
		return console.ErrReported
	}
	return nil
}

// merge lists each finding once, although a nested template may be reached from many stacks.
func merge(results []lint.Findings) lint.Findings {
	merged, seen := lint.Findings{}, map[lint.Finding]int{}
	for _, f := range slices.Concat(results...) {
		key := f
		key.Source = ""
		if i, ok := seen[key]; !ok {
			merged, seen[key] = append(merged, f), len(merged)
		} else if f.Source == "" {
			merged[i].Source = "" // one of the stacks knows the line to hold a secret
		}
	}
	return merged
}

func summary(templates int, findings lint.Findings) string {
	errors := 0
	for _, f := range findings {
		if f.Severity == lint.Error {
			errors++
		}
	}
	return fmt.Sprintf("%s checked: %s, %s", count(templates, "template"), count(errors, "error"), count(len(findings)-errors, "warning"))
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
