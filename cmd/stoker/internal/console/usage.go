package console

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/internal/suggest"
)

// A usageError is a fault of the command line. It exits 2.
type usageError struct {
	error
	// command is the one whose help would help.
	command string
}

func (e *usageError) Unwrap() error { return e.error }

// Usagef returns an error that exits 2.
func Usagef(format string, args ...any) error {
	return &usageError{error: fmt.Errorf(format, args...)}
}

// An actionError is what a command's action returned.
type actionError struct{ error }

func (e actionError) Unwrap() error { return e.error }

// prepare gives a command and those below it the behaviour that all share.
func prepare(cmd *cli.Command) {
	cmd.DisableSliceFlagSeparator = true
	cmd.OnUsageError = explainFlagError
	action := cmd.Action
	// Without this, a cluster could not be named "help" or "h".
	cmd.HideHelpCommand = len(cmd.Commands) == 0
	cmd.Action = func(ctx context.Context, cmd *cli.Command) error {
		err := checkCall(cmd, action != nil)
		if err == nil {
			err = action(ctx, cmd)
		}
		if usage, ok := errors.AsType[*usageError](err); ok {
			usage.command = cmd.FullName()
		}
		if err != nil {
			return actionError{err}
		}
		return nil
	}
	for _, sub := range cmd.Commands {
		prepare(sub)
	}
}

func checkCall(cmd *cli.Command, runnable bool) error {
	if !runnable {
		return unknownCommand(cmd)
	}
	if err := checkArgs(cmd.ArgsUsage, cmd.Args().Slice()); err != nil {
		return err
	}
	if strings.EqualFold(cmd.Root().String(backendFlag), "aws") {
		return errors.New("the aws backend is not available yet; only openstack is")
	}
	return nil
}

func unknownCommand(parent *cli.Command) error {
	var names []string
	for _, sub := range parent.VisibleCommands() {
		if sub.Name != "help" {
			names = append(names, sub.Name)
		}
	}
	choices := strings.Join(names, ", ")
	if !parent.Args().Present() {
		return Usagef("a command is missing: %s", choices)
	}
	word := parent.Args().First()
	if hint := suggest.Hint(word, names); hint != "" {
		return Usagef("unknown command %q%s", word, hint)
	}
	return Usagef("unknown command %q; there are: %s", word, choices)
}

// checkArgs holds the arguments against a synopsis such as "NAME [TEMPLATE]" or "FILE...":
// each word before the first bracket is required, and "..." lifts the upper limit.
func checkArgs(synopsis string, args []string) error {
	required, _, _ := strings.Cut(synopsis, "[")
	for i, word := range strings.Fields(required) {
		if i >= len(args) || strings.TrimSpace(args[i]) == "" {
			return Usagef("%s is missing", strings.TrimSuffix(word, "..."))
		}
	}
	if most := len(strings.Fields(synopsis)); len(args) > most && !strings.Contains(synopsis, "...") {
		surplus, _, _ := strings.Cut(args[most], "=") // The value may be a secret.
		return Usagef("unexpected argument %q", surplus)
	}
	return nil
}

func explainFlagError(_ context.Context, cmd *cli.Command, err error, _ bool) error {
	if name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); unknown {
		var names []string
		for _, c := range cmd.Lineage() {
			for _, flag := range c.VisibleFlags() {
				names = append(names, dashed(flag.Names()[0]))
			}
		}
		name = dashed(name)
		hint := suggest.Hint(name, names)
		// The openstack client takes abbreviations.
		if i := slices.IndexFunc(names, func(full string) bool { return strings.HasPrefix(full, name) }); i >= 0 {
			hint = suggest.Hint(names[i], names)
		}
		if len(name) == len("-x") {
			hint = ""
		}
		err = fmt.Errorf("unknown flag %s%s", name, hint)
	} else {
		err = errors.New(strings.NewReplacer(
			"Required flag", "missing flag", `" not set`, `"`, "strconv.ParseInt: ", "", "for flag -", "for flag --",
		).Replace(err.Error()))
	}
	return &usageError{error: err, command: cmd.FullName()}
}

func dashed(flag string) string {
	if len(flag) == 1 {
		return "-" + flag
	}
	return "--" + flag
}

// oneOf validates a flag that takes one of some words, in any letter case.
func oneOf(words ...string) func(string) error {
	return func(value string) error {
		if !slices.Contains(words, strings.ToLower(value)) {
			return fmt.Errorf("choose from %s%s", strings.Join(words, ", "), suggest.Hint(value, words))
		}
		return nil
	}
}

// Toggle reads a pair of opposite flags such as --floating-ip-enabled and --floating-ip-disabled.
// It returns nil if neither is given.
func Toggle(cmd *cli.Command, on, off string) (*bool, error) {
	switch {
	case cmd.IsSet(on) && cmd.IsSet(off):
		return nil, Usagef("--%s and --%s exclude each other", on, off)
	case cmd.IsSet(on):
		return new(cmd.Bool(on)), nil
	case cmd.IsSet(off):
		return new(!cmd.Bool(off)), nil
	}
	return nil, nil
}
