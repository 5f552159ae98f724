package stackcmd

import (
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/driver/openstack/heat"
	"github.com/stoker-k8s/stoker/driver/openstack/plainstack"
)

func create() *cli.Command {
	return &cli.Command{
		Name: "create", Usage: "Check a template and create a stack from it", ArgsUsage: "NAME",
		Flags: slices.Concat(inputFlags(), []cli.Flag{
			&cli.BoolFlag{Name: "enable-rollback", Usage: "delete the resources again if the create fails"},
		}, console.FormatFlags()),
		Action: runCreate,
	}
}

func runCreate(ctx context.Context, cmd *cli.Command) error {
	in := plainstack.Input{Name: cmd.Args().First(), Rollback: new(cmd.Bool("enable-rollback"))}
	if in.Name == "" {
		return console.Usagef("NAME is empty")
	}
	submission, stacks, err := prepare(ctx, cmd, in)
	if err != nil {
		return err
	}
	if cmd.Bool("dry-run") {
		changes, err := stacks.PreviewCreate(ctx, submission)
		return printChanges(cmd, changes, err)
	}
	stack, err := stacks.Create(ctx, submission)
	if err != nil {
		return err
	}
	return finish(ctx, cmd, stacks, stack, "CREATE")
}

func update() *cli.Command {
	return &cli.Command{
		Name: "update", Usage: "Check a template and update a stack to it", ArgsUsage: "STACK",
		Flags: slices.Concat(inputFlags(), []cli.Flag{
			&cli.BoolFlag{Name: "existing", Usage: "keep the template, environment and parameters that are not given"},
			&cli.StringSliceFlag{Name: "clear-parameter", Usage: "with --existing, return the parameter `NAME` to its default"},
			&cli.StringFlag{Name: "rollback", Value: "keep", Usage: "undo a failed update: `MODE` enabled, disabled or keep"},
		}, console.FormatFlags()),
		Action: runUpdate,
	}
}

func runUpdate(ctx context.Context, cmd *cli.Command) error {
	in := plainstack.Input{Existing: cmd.Bool("existing"), ClearParameters: cmd.StringSlice("clear-parameter")}
	switch mode := strings.ToLower(strings.TrimSpace(cmd.String("rollback"))); mode {
	case "keep":
	case "enabled", "disabled":
		in.Rollback = new(mode == "enabled")
	default:
		return console.Usagef("--rollback is %q; use enabled, disabled or keep", mode)
	}
	if len(in.ClearParameters) > 0 && !in.Existing {
		return console.Usagef("--clear-parameter needs --existing")
	}
	submission, stacks, err := prepare(ctx, cmd, in)
	if err != nil {
		return err
	}
	stack, err := stacks.FindToChange(ctx, cmd.Args().First(), "update")
	if err != nil {
		return err
	}
	if cmd.Bool("dry-run") {
		changes, err := stacks.PreviewUpdate(ctx, stack, submission)
		return printChanges(cmd, changes, err)
	}
	if stack, err = stacks.Update(ctx, stack, submission); err != nil {
		return err
	}
	return finish(ctx, cmd, stacks, stack, "UPDATE")
}

// finish waits if asked to, and prints the stack.
func finish(ctx context.Context, cmd *cli.Command, stacks *plainstack.Manager, stack heat.Stack, action string) (err error) {
	if cmd.Bool("wait") {
		if stack, err = wait(ctx, cmd, stacks, stack, action); err != nil {
			return err
		}
	} else if fresh, err := stacks.Heat().Reload(ctx, stack); err == nil {
		stack = fresh
	} else {
		console.From(cmd).Warn("the request was accepted, but: " + err.Error())
	}
	return console.PrintRecord(cmd, summary(stack))
}

var changeColumns = []string{"state", "resource_name", "resource_type"}

func printChanges(cmd *cli.Command, changes []heat.Change, err error) error {
	if err != nil {
		return err
	}
	rows := make([][]any, len(changes))
	for i, change := range changes {
		rows[i] = []any{change.Action, change.Resource, change.Type}
	}
	return console.PrintList(cmd, changeColumns, rows)
}
