package console

import (
	"context"
	"errors"
	"fmt"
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
	if len(cmd.Commands) > 0 {
		// A misspelt command is the fault to report, not the flags that follow it.
		cmd.StopOnNthArg = new(1)
	} else {
		// An argument is never a help topic: a cluster may be named "help", and --help may follow its name.
		cmd.HideHelpCommand = true
		cmd.CommandNotFound = func(ctx context.Context, cmd *cli.Command, _ string) {
			_ = cli.ShowCommandHelp(ctx, cmd.Lineage()[1], cmd.Name)
		}
	}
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
