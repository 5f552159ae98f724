package stackcmd

import (
	"context"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/driver/openstack/heat"
)

func list() *cli.Command {
	return &cli.Command{
		Name: "list", Usage: "List the project's stacks",
		Flags: append([]cli.Flag{
			&cli.StringSliceFlag{Name: "tags", Usage: "only stacks with all of `TAG,...`"},
			&cli.BoolFlag{Name: "deleted", Usage: "list deleted stacks too"},
		}, console.ListFlags()...),
		Action: runList,
	}
}

func runList(ctx context.Context, cmd *cli.Command) error {
	columns := []string{"ID", "Stack Name", "Stack Status", "Creation Time", "Updated Time"}
	if cmd.Bool("deleted") {
		columns = append(columns, "Deletion Time")
	}
	if err := console.CheckColumns(cmd, columns); err != nil {
		return err
	}
	stacks, err := connect(ctx, cmd)
	if err != nil {
		return err
	}
	all, err := stacks.Heat().List(ctx, heat.ListOptions{Tags: tags(cmd), Deleted: cmd.Bool("deleted")})
	if err != nil {
		return err
	}
	rows := make([][]any, len(all))
	for i, s := range all {
		rows[i] = []any{s.ID, s.Name, s.Status, timeCell(s.CreatedAt), timeCell(s.UpdatedAt), timeCell(s.DeletedAt)}[:len(columns)]
	}
	return console.PrintList(cmd, columns, rows)
}

func show() *cli.Command {
	return &cli.Command{
		Name: "show", Usage: "Show a stack, with the innermost cause if it has failed", ArgsUsage: "STACK",
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "no-resolve-outputs", Usage: "leave out the outputs, which can be slow"},
			waitFlag(),
		}, console.FormatFlags()),
		Action: runShow,
	}
}

func runShow(ctx context.Context, cmd *cli.Command) error {
	if err := checkColumns(cmd, details(heat.Stack{}, nil)); err != nil {
		return err
	}
	stacks, err := connect(ctx, cmd)
	if err != nil {
		return err
	}
	stack, err := stacks.Find(ctx, cmd.Args().First())
	if err == nil && cmd.Bool("wait") {
		stack, err = wait(ctx, cmd, stacks, stack, "")
	}
	if err != nil {
		return err
	}
	var outputs []heat.Output
	if !cmd.Bool("no-resolve-outputs") && !stack.Deleted() {
		if outputs, err = stacks.Heat().OutputList(ctx, stack); err != nil {
			return err
		}
	}
	stack.StatusReason = stacks.Reason(ctx, stack)
	return console.PrintRecord(cmd, details(stack, outputs))
}

func details(stack heat.Stack, outputs []heat.Output) []console.Field {
	var timeout any
	if stack.Timeout > 0 {
		timeout = int(stack.Timeout.Minutes())
	}
	return append(summary(stack), []console.Field{
		{Name: "parameters", Value: stack.Parameters},
		{Name: "outputs", Value: outputs},
		{Name: "tags", Value: stack.Tags},
		{Name: "timeout_mins", Value: timeout},
		{Name: "disable_rollback", Value: !stack.Rollback},
		{Name: "deletion_time", Value: timeCell(stack.DeletedAt)},
	}...)
}
