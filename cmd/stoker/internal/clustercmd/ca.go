package clustercmd

import (
	"context"
	"fmt"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/driver"
	"github.com/stoker-k8s/stoker/internal/pemfile"
)

const signedLifetime = 365 * 24 * time.Hour

// CA returns the `ca` command.
func CA() *cli.Command {
	return &cli.Command{Name: "ca", Usage: "Use a cluster's certificate authority", Commands: []*cli.Command{
		{Name: "show", Usage: "Print the CA's certificate", ArgsUsage: "CLUSTER", Action: withDriver(showCA)},
		{
			Name: "sign", Usage: "Sign a certificate request and print the certificate", ArgsUsage: "CLUSTER CSRFILE",
			Flags: []cli.Flag{lifetimeFlag(signedLifetime)}, Action: withDriver(sign),
		},
	}}
}

func showCA(ctx context.Context, cmd *cli.Command, d *driver.Driver) error {
	keys, err := d.Keys(ctx, cmd.Args().First())
	if err != nil {
		return err
	}
	console.From(cmd).Printf("%s", keys.CACertificate())
	return nil
}

func sign(ctx context.Context, cmd *cli.Command, d *driver.Driver) error {
	path := cmd.Args().Get(1)
	request, err := pemfile.Read(path)
	if err != nil {
		return err
	}
	keys, err := d.Keys(ctx, cmd.Args().First())
	if err != nil {
		return err
	}
	certificate, err := keys.SignCSR(request, time.Now(), cmd.Duration("ttl"))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	console.From(cmd).Printf("%s", certificate)
	return nil
}
