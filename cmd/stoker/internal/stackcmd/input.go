package stackcmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/cmd/stoker/internal/validatecmd"
	"github.com/stoker-k8s/stoker/driver/openstack/heat"
	"github.com/stoker-k8s/stoker/driver/openstack/plainstack"
)

func inputFlags() []cli.Flag {
	return append([]cli.Flag{
		&cli.StringFlag{Name: "template", Aliases: []string{"t"}, Usage: "the template's `FILE`", TakesFile: true},
		&cli.StringSliceFlag{Name: "environment", Aliases: []string{"e"}, Usage: "an environment `FILE`; a later one wins", TakesFile: true},
		&cli.StringSliceFlag{Name: "parameter", Usage: "set a parameter: `KEY=VALUE`"},
		&cli.StringSliceFlag{Name: "parameter-file", Usage: "set a parameter to a file's text: `KEY=FILE`"},
		&cli.StringSliceFlag{Name: "tags", Usage: "set the stack's tags: `TAG,...`"},
		&cli.Uint16Flag{Name: "timeout", Usage: "fail the operation after `MINUTES`", HideDefault: true},
		waitFlag(),
		&cli.BoolFlag{Name: "dry-run", Usage: "list what Heat would do, and change nothing"},
		&cli.BoolFlag{Name: "no-validate", Usage: "leave all checks to Heat"},
	}, validatecmd.CheckFlags()...)
}

// prepare completes the input from the flags, checks it, and only then signs in.
func prepare(ctx context.Context, cmd *cli.Command, in plainstack.Input) (*plainstack.Submission, *plainstack.Manager, error) {
	if err := readFlags(cmd, &in); err != nil {
		return nil, nil, err
	}
	var err error
	if in.Lint, err = validatecmd.CheckOptions(ctx, cmd); err != nil {
		return nil, nil, err
	}
	submission, findings, err := plainstack.Load(in)
	if len(findings) > 0 {
		_ = validatecmd.WriteText(console.From(cmd).Stderr, findings)
	}
	if errors.Is(err, plainstack.ErrInvalid) && !in.SkipChecks {
		err = fmt.Errorf("%w, so nothing was submitted\n  --cloud-schemas checks against this cloud's resource types, and --no-validate leaves the checks to Heat", err)
	}
	if err != nil {
		return nil, nil, err
	}
	stacks, err := connect(ctx, cmd)
	return submission, stacks, err
}

func readFlags(cmd *cli.Command, in *plainstack.Input) (err error) {
	in.Template, in.Environments = cmd.String("template"), cmd.StringSlice("environment")
	in.Tags, in.SkipChecks = tags(cmd), cmd.Bool("no-validate")
	in.Timeout = time.Duration(cmd.Uint16("timeout")) * time.Minute
	switch {
	case in.Template == "" && !in.Existing:
		return console.Usagef("name the template with -t FILE")
	case in.Template == "" && len(in.Environments) > 0:
		return console.Usagef("-e needs the template too: add -t FILE")
	case cmd.Bool("dry-run"):
		err = console.CheckColumns(cmd, changeColumns)
	default:
		err = checkColumns(cmd, summary(heat.Stack{}))
	}
	if err == nil {
		in.Parameters, err = parameters(cmd)
	}
	return err
}

func parameters(cmd *cli.Command) (map[string]any, error) {
	values, err := validatecmd.ParseParameters(cmd.StringSlice("parameter"))
	if err != nil {
		return nil, err
	}
	for _, pair := range cmd.StringSlice("parameter-file") {
		key, path, ok := strings.Cut(pair, "=")
		if key = strings.TrimSpace(key); !ok || key == "" {
			return nil, console.Usagef("--parameter-file %q is not of the form KEY=FILE", pair)
		}
		if _, twice := values[key]; twice {
			return nil, console.Usagef("the parameter %q is given twice", key)
		}
		data, err := os.ReadFile(path) //nolint:gosec // The user names this file.
		if err != nil {
			return nil, fmt.Errorf("--parameter-file %s: %w", key, err)
		}
		values[key] = string(data)
	}
	return values, nil
}
