package clustercmd

import (
	"context"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/driver"
)

func listCommand() *cli.Command {
	return &cli.Command{Name: "list", Usage: "List the project's clusters", Flags: console.ListFlags(), Action: withDriver(list)}
}

func list(ctx context.Context, cmd *cli.Command, d *driver.Driver) error {
	clusters, err := d.List(ctx)
	if err != nil {
		return err
	}
	rows := make([][]any, len(clusters))
	for i, c := range clusters {
		// Health would take a call for each cluster. The column keeps scripts for `openstack coe` working.
		rows[i] = []any{c.UUID, c.Name, orNil(c.Keypair), c.NodeCount, c.MasterCount, c.Status, nil}
	}
	return console.PrintList(cmd, []string{"uuid", "name", "keypair", "node_count", "master_count", "status", "health_status"}, rows)
}

func eventsCommand() *cli.Command {
	return &cli.Command{
		Name: "events", Usage: "List what happened to a cluster's resources", ArgsUsage: "NAME",
		Flags: console.ListFlags(), Action: withDriver(events),
	}
}

func events(ctx context.Context, cmd *cli.Command, d *driver.Driver) error {
	name := cmd.Args().First()
	found, err := d.Events(ctx, name)
	if err != nil {
		return err
	}
	rows := make([][]any, len(found))
	for i, event := range found {
		if event.Resource == "" {
			event.Resource = name
		}
		rows[i] = []any{timestamp(event.Time), event.Resource, event.Status, event.Reason}
	}
	return console.PrintList(cmd, []string{"time", "resource", "status", "reason"}, rows)
}

// orNil shows an unset field as null, as Magnum does.
func orNil[T comparable](value T) any {
	var unset T
	if value == unset {
		return nil
	}
	return value
}

func timestamp(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.UTC().Format(time.RFC3339)
}
