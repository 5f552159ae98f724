// Package clustercmd holds the `cluster` and `ca` commands.
package clustercmd

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/driver"
	"github.com/stoker-k8s/stoker/driver/openstack"
)

// Commands returns the subcommands of `cluster`.
func Commands() []*cli.Command {
	return []*cli.Command{
		createCommand(), renderCommand(), listCommand(), showCommand(), eventsCommand(),
		configCommand(), updateCommand(), waitCommand(), deleteCommand(),
	}
}

// withDriver signs in before the action runs.
func withDriver(action func(context.Context, *cli.Command, *driver.Driver) error) cli.ActionFunc {
	return func(ctx context.Context, cmd *cli.Command) error {
		d, err := openDriver(ctx, cmd)
		if err != nil {
			return err
		}
		return action(ctx, cmd, d)
	}
}

func openDriver(ctx context.Context, cmd *cli.Command) (*driver.Driver, error) {
	session, err := console.From(cmd).Session(ctx)
	if err != nil {
		return nil, err
	}
	backend, err := openstack.New(session)
	if err != nil {
		return nil, err
	}
	return driver.New(backend), nil
}
