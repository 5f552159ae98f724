// Package labelcmd holds `stoker label`.
package labelcmd

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// Command returns `label` with its subcommands.
func Command() *cli.Command {
	return &cli.Command{Name: "label", Usage: "Look up the labels that steer a cluster", Commands: []*cli.Command{
		{
			Name: "list", Usage: "List the labels that stoker acts on", Action: list,
			Flags: append(console.ListFlags(), &cli.BoolFlag{Name: "all", Usage: "also list Magnum's labels that have no effect"}),
		},
		{Name: "show", Usage: "Describe a label", ArgsUsage: "LABEL", Action: show, Flags: console.FormatFlags()},
	}}
}

func list(_ context.Context, cmd *cli.Command) error {
	var rows [][]any
	for _, info := range label.All() {
		if info.Status == label.Supported || cmd.Bool("all") {
			rows = append(rows, []any{info.Name, info.Status, info.Default, info.Doc})
		}
	}
	return console.PrintList(cmd, []string{"name", "status", "default", "description"}, rows)
}

func show(_ context.Context, cmd *cli.Command) error {
	name := cmd.Args().First()
	info, known := label.Lookup(name)
	if !known {
		if _, _, err := label.Normalize(label.Set{name: ""}); err != nil {
			return err // It has a suggestion.
		}
		return fmt.Errorf("unknown label %q; `stoker label list --all` has the known ones", name)
	}
	return console.PrintRecord(cmd, []console.Field{
		{Name: "name", Value: info.Name},
		{Name: "aliases", Value: info.Aliases},
		{Name: "status", Value: info.Status},
		{Name: "type", Value: info.Type},
		{Name: "default", Value: info.Default},
		{Name: "example", Value: info.Example},
		{Name: "updatable", Value: info.Mutable},
		{Name: "description", Value: info.Doc},
	})
}
