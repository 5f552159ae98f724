// Package templatecmd holds `stoker cluster template`.
package templatecmd

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/driver/templatestore"
	"github.com/stoker-k8s/stoker/internal/suggest"
	"github.com/stoker-k8s/stoker/templates/spec"
)

// Command returns `template` with its subcommands.
func Command() *cli.Command {
	return &cli.Command{Name: "template", Usage: "Keep the settings that clusters share", Commands: []*cli.Command{
		{
			Name: "create", Usage: "Save a cluster template on this machine", ArgsUsage: "NAME", Action: create,
			Flags: slices.Concat([]cli.Flag{
				&cli.StringFlag{Name: "from", Aliases: []string{"file"}, Usage: "start from `TEMPLATE`: a YAML or JSON file, a saved template or one of Magnum's"},
			}, settingFlags(), console.FormatFlags()),
		},
		{
			Name: "list", Usage: "List the saved templates and those of the cloud's Magnum", Action: list,
			Flags: append(console.ListFlags(),
				&cli.StringSliceFlag{Name: "fields", Usage: "also print these `FIELDS`, separated by commas: source, or any of show's"}),
		},
		{Name: "show", Usage: "Show a saved template or one of Magnum's", ArgsUsage: "TEMPLATE", Action: show, Flags: console.FormatFlags()},
		{
			Name: "update", Usage: "Change a saved template; its clusters stay as they are", Action: update,
			ArgsUsage: "TEMPLATE [add|replace|remove PATH=VALUE...]",
			Flags: slices.Concat([]cli.Flag{
				&cli.StringFlag{Name: "name", Usage: "rename the template to `NAME`"},
				&cli.StringSliceFlag{Name: "no-label", Usage: "remove the label `KEY`"},
			}, settingFlags(), console.FormatFlags()),
		},
		{Name: "delete", Usage: "Delete saved templates; their clusters stay as they are", ArgsUsage: "TEMPLATE...", Action: remove},
	}}
}

func store(cmd *cli.Command) *templatestore.Store {
	return templatestore.New(console.From(cmd).Session)
}

func create(ctx context.Context, cmd *cli.Command) error {
	env, name := console.From(cmd), cmd.Args().First()
	if !cmd.IsSet("from") && !cmd.IsSet("image") {
		return console.Usagef("give --image, or --from with a file or another template")
	}
	change, err := changeFromFlags(cmd)
	if err != nil {
		return err
	}
	change.Patches = append(change.Patches, replace("name", name))
	t := spec.DefaultClusterTemplate()
	if cmd.IsSet("from") {
		var warnings []string
		if t, warnings, err = store(cmd).Resolve(ctx, cmd.String("from")); err != nil {
			return err
		}
		env.Warn(warnings...)
	}
	t, warnings, err := t.Apply(change)
	if err != nil {
		return err
	}
	entry, err := store(cmd).Create(t)
	if err != nil {
		return err
	}
	env.Warn(warnings...)
	// Only a table has room for the openstack client's message; it would spoil the other formats.
	if strings.EqualFold(cmd.String("format"), "table") {
		env.Printf("Request to create cluster template %s accepted\n", name)
	}
	return printEntry(cmd, entry)
}

func update(ctx context.Context, cmd *cli.Command) error {
	patches, err := spec.ParsePatches(cmd.Args().Tail())
	if err != nil {
		return console.Usagef("%w", err)
	}
	change, err := changeFromFlags(cmd)
	if err != nil {
		return err
	}
	if cmd.IsSet("name") {
		patches = append(patches, replace("name", cmd.String("name")))
	}
	for _, key := range cmd.StringSlice("no-label") {
		patches = append(patches, spec.Patch{Op: spec.Remove, Path: "labels/" + key})
	}
	if change.Patches = append(change.Patches, patches...); len(change.Patches)+len(change.Labels) == 0 {
		return console.Usagef("nothing to change; give a flag, or add|replace|remove PATH=VALUE")
	}
	entry, warnings, err := store(cmd).Update(ctx, cmd.Args().First(), change)
	if err != nil {
		return err
	}
	console.From(cmd).Warn(warnings...)
	return printEntry(cmd, entry)
}

func show(ctx context.Context, cmd *cli.Command) error {
	entry, err := store(cmd).Get(ctx, cmd.Args().First())
	if err != nil {
		return err
	}
	return printEntry(cmd, entry)
}

func printEntry(cmd *cli.Command, entry templatestore.Entry) error {
	var fields []console.Field
	for _, name := range templatestore.Fields() {
		value := entry.Value(name)
		if value == nil {
			value = "-" // As the openstack client shows a template's nulls.
		}
		fields = append(fields, console.Field{Name: name, Value: value})
	}
	return console.PrintRecord(cmd, fields)
}

const sourceColumn = "source"

func list(ctx context.Context, cmd *cli.Command) error {
	columns := []string{"uuid", "name", "tags"}
	available := append(templatestore.Fields(), sourceColumn)
	for field := range strings.SplitSeq(strings.Join(cmd.StringSlice("fields"), ","), ",") {
		if field = strings.ToLower(strings.TrimSpace(field)); field == "" || slices.Contains(columns, field) {
			continue
		}
		if !slices.Contains(available, field) {
			return console.Usagef("unknown field %q%s", field, suggest.Hint(field, available))
		}
		columns = append(columns, field)
	}
	entries, listErr := store(cmd).List(ctx)
	rows := make([][]any, len(entries))
	for i, entry := range entries {
		for _, column := range columns {
			value := entry.Value(column)
			if column == sourceColumn {
				value = entry.Source
			}
			rows[i] = append(rows[i], value)
		}
	}
	if err := console.PrintList(cmd, columns, rows); err != nil {
		return err
	}
	return listErr
}

func remove(ctx context.Context, cmd *cli.Command) error {
	env := console.From(cmd)
	var result error
	for _, ref := range cmd.Args().Slice() {
		if err := store(cmd).Delete(ctx, ref); err != nil {
			env.Error(fmt.Errorf("Delete for cluster template %s failed: %w", ref, err)) //nolint:staticcheck // The openstack client's words.
			result = console.ErrReported
			continue
		}
		env.Printf("Request to delete cluster template %s has been accepted.\n", ref)
	}
	return result
}
