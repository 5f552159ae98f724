// Package stackcmd holds the commands that run stacks from any HOT template.
package stackcmd

import (
	"context"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/cmd/stoker/internal/progress"
	"github.com/stoker-k8s/stoker/driver/openstack/heat"
	"github.com/stoker-k8s/stoker/driver/openstack/plainstack"
)

// Commands returns create, update, delete, list and show, for the command "stack".
func Commands() []*cli.Command {
	return []*cli.Command{create(), update(), remove(), list(), show()}
}

func connect(ctx context.Context, cmd *cli.Command) (*plainstack.Manager, error) {
	s, err := console.From(cmd).Session(ctx)
	if err != nil {
		return nil, err
	}
	return plainstack.New(s)
}

func waitFlag() cli.Flag {
	return &cli.BoolFlag{Name: "wait", Usage: "show progress until the operation ends"}
}

func wait(ctx context.Context, cmd *cli.Command, stacks *plainstack.Manager, stack heat.Stack, action string) (heat.Stack, error) {
	newView := progress.New
	if cmd.Bool("debug") {
		newView = progress.Plain
	}
	view := newView(console.From(cmd).Stderr)
	defer view.Close()
	return stacks.Wait(ctx, stack, action, view.Report)
}

// tags reads --tags, which may be repeated and may hold commas. It returns nil only without the flag.
func tags(cmd *cli.Command) []string {
	if !cmd.IsSet("tags") {
		return nil
	}
	all := []string{}
	for tag := range strings.SplitSeq(strings.Join(cmd.StringSlice("tags"), ","), ",") {
		if tag = strings.TrimSpace(tag); tag != "" {
			all = append(all, tag)
		}
	}
	return all
}

func summary(stack heat.Stack) []console.Field {
	return []console.Field{
		{Name: "id", Value: stack.ID},
		{Name: "stack_name", Value: stack.Name},
		{Name: "description", Value: stack.Description},
		{Name: "creation_time", Value: timeCell(stack.CreatedAt)},
		{Name: "updated_time", Value: timeCell(stack.UpdatedAt)},
		{Name: "stack_status", Value: stack.Status},
		{Name: "stack_status_reason", Value: stack.StatusReason},
	}
}

func checkColumns(cmd *cli.Command, fields []console.Field) error {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return console.CheckColumns(cmd, names)
}

func timeCell(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.UTC().Format(time.RFC3339)
}
