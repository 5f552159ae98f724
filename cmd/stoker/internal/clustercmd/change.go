package clustercmd

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/driver"
	"github.com/stoker-k8s/stoker/driver/pki"
	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

func createCommand() *cli.Command {
	return &cli.Command{
		Name: "create", Usage: "Create a cluster", ArgsUsage: "NAME",
		Description: "Run again with the same arguments, it carries on a create that was cut off.",
		Flags: slices.Concat(requestFlags(), operationFlags(), []cli.Flag{
			&cli.StringFlag{Name: "ca-dir", Usage: "`DIR` with your own CAs, laid out as /etc/kubernetes/pki"},
		}),
		Action: create,
	}
}

func create(ctx context.Context, cmd *cli.Command) error {
	cluster, err := requestedCluster(ctx, cmd)
	if err != nil {
		return err
	}
	var options driver.CreateOptions
	if dir := cmd.String("ca-dir"); dir != "" {
		if options.Keys, err = pki.LoadDir(dir, time.Now()); err != nil {
			return fmt.Errorf("--ca-dir: %w", err)
		}
	}
	d, err := openDriver(ctx, cmd)
	if err != nil {
		return err
	}
	operation, err := d.Create(ctx, cluster, options)
	if err != nil {
		return err
	}
	return carryOut(ctx, cmd, operation)
}

func updateCommand() *cli.Command {
	return &cli.Command{
		Name: "update", Usage: "Change a cluster in place", ArgsUsage: "NAME [add|replace|remove PATH=VALUE...]",
		Description: "Examples:\n" +
			"  stoker cluster update web --labels master_lb_allowed_cidrs=203.0.113.0/24\n" +
			"  stoker cluster update web add labels/master_lb_allowed_cidrs=198.51.100.7\n" +
			"  stoker cluster update web replace node_count=5",
		Flags:  append(operationFlags(), labelsFlag("labels as `K=V,...`, merged into the cluster's; an empty value clears one")),
		Action: update,
	}
}

func update(ctx context.Context, cmd *cli.Command) error {
	if cmd.NArg() == 1 && !cmd.IsSet("labels") {
		return console.Usagef("nothing to change: give --labels, or add|replace|remove PATH=VALUE")
	}
	patches, err := spec.ParsePatches(cmd.Args().Tail())
	if err != nil {
		return console.Usagef("%v", err)
	}
	labels, err := label.Split(cmd.StringSlice("labels")...)
	if err != nil {
		return err
	}
	d, err := openDriver(ctx, cmd)
	if err != nil {
		return err
	}
	operation, err := d.Update(ctx, cmd.Args().First(), spec.Change{Labels: labels, Patches: patches})
	if err != nil {
		return err
	}
	return carryOut(ctx, cmd, operation)
}

func waitCommand() *cli.Command {
	return &cli.Command{
		Name: "wait", Usage: "Follow a cluster's latest operation to its end", ArgsUsage: "NAME",
		Action: withDriver(func(ctx context.Context, cmd *cli.Command, d *driver.Driver) error {
			operation, err := d.Resume(ctx, cmd.Args().First())
			if err != nil {
				return err
			}
			return finish(ctx, cmd, operation)
		}),
	}
}

func deleteCommand() *cli.Command {
	return &cli.Command{
		Name: "delete", Usage: "Delete clusters", ArgsUsage: "NAME...",
		Flags: operationFlags(), Action: withDriver(deleteClusters),
	}
}

// deleteClusters starts every delete before it waits for any, and goes on after one that fails.
func deleteClusters(ctx context.Context, cmd *cli.Command, d *driver.Driver) (outcome error) {
	report := func(err error) {
		if err != nil {
			console.From(cmd).Error(err)
			outcome = console.ErrReported
		}
	}
	var started []*driver.Operation
	for _, name := range cmd.Args().Slice() {
		operation, err := d.Delete(ctx, name)
		if err == nil {
			err = start(ctx, cmd, operation)
		}
		if report(err); err == nil && waits(cmd) {
			started = append(started, operation)
		}
	}
	for _, operation := range started {
		report(finish(ctx, cmd, operation))
	}
	return outcome
}
