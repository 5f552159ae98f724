package clustercmd

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/cmd/stoker/internal/progress"
	"github.com/stoker-k8s/stoker/driver"
	"github.com/stoker-k8s/stoker/driver/poll"
	"github.com/stoker-k8s/stoker/templates/spec"
)

func operationFlags() []cli.Flag {
	return append(console.FormatFlags(),
		&cli.BoolFlag{Name: "wait", Usage: "show progress until the operation has ended"},
		&cli.BoolFlag{Name: "dry-run", Usage: "check everything, print the plan and change nothing"},
	)
}

func waits(cmd *cli.Command) bool { return cmd.Bool("wait") && !cmd.Bool("dry-run") }

func carryOut(ctx context.Context, cmd *cli.Command, operation *driver.Operation) error {
	if err := start(ctx, cmd, operation); err != nil || !waits(cmd) {
		return err
	}
	return finish(ctx, cmd, operation)
}

// start prints the plan of a dry run, or steps the operation until the cloud can carry it on alone.
func start(ctx context.Context, cmd *cli.Command, operation *driver.Operation) error {
	env := console.From(cmd)
	env.Warn(operation.TakeWarnings()...)
	if cmd.Bool("dry-run") {
		if operation.Resumed && operation.Record() == nil {
			return fmt.Errorf("%w: %s", driver.ErrNotFound, operation.Plan.Cluster)
		}
		return printPlan(cmd, operation.Plan)
	}
	if !operation.Resumed {
		describePlan(env.Stderr, operation.Plan)
	}
	err := watch(ctx, cmd, operation, func(ctx context.Context) (poll.Progress, error) {
		note, err := operation.Advance(ctx)
		return poll.Progress{Done: operation.Accepted(), Note: note}, err
	})
	if err != nil {
		return err
	}

	plan, record := operation.Plan, operation.Record()
	if record != nil && record.Status.Failed() { // It was over before this command came, or at once.
		return finish(ctx, cmd, operation)
	}
	switch {
	case operation.Resumed && cmd.Name == "update" && !record.Status.InProgress():
		env.Printf("No change to cluster %s.\n", plan.Cluster)
	case cmd.Name == "create":
		env.Printf("Request to create cluster %s accepted\n", record.Spec.UUID)
	default:
		env.Printf("Request to %s cluster %s has been accepted.\n", cmd.Name, plan.Cluster)
	}
	if cmd.Name == "create" && !waits(cmd) && record.Status.InProgress() && record.Spec.Balancer() == spec.Amphora {
		env.Warn(fmt.Sprintf("run `stoker cluster wait %s` now or later: it raises Octavia's idle timeout of 50 s, which Heat cannot set", plan.Cluster))
	}
	return nil
}

// finish steps the operation to its end.
func finish(ctx context.Context, cmd *cli.Command, operation *driver.Operation) error {
	if err := watch(ctx, cmd, operation, operation.Step); err != nil {
		return err
	}
	status := driver.DeleteComplete
	if record := operation.Record(); record != nil {
		status = record.Status
	}
	console.From(cmd).Printf("Cluster %s is %s\n", operation.Plan.Cluster, status)
	return nil
}

func watch(ctx context.Context, cmd *cli.Command, operation *driver.Operation, step func(context.Context) (poll.Progress, error)) error {
	env := console.From(cmd)
	newView := progress.New
	if cmd.Bool("debug") {
		newView = progress.Plain
	}
	view := newView(env.Stderr)
	err := poll.Run(ctx, step, poll.Options{Report: view.Report, Deadline: time.Now().Add(operation.Timeout())})
	view.Close()
	env.Warn(operation.TakeWarnings()...)

	name := operation.Plan.Cluster
	switch {
	case errors.As(err, new(*poll.Stopped)) && operation.Accepted():
		return fmt.Errorf("%w\n  `stoker cluster wait %s`, or the same command again, carries on", err, name)
	case errors.As(err, new(*poll.Stopped)):
		return fmt.Errorf("%w\n  run the same command again to finish it", err)
	case errors.As(err, new(*poll.Failure)):
		return fmt.Errorf("%s of cluster %s failed: %w", operation.Plan.Operation, name, err)
	}
	return err
}
