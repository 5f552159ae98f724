package clustercmd

import (
	"context"
	"errors"
	"fmt"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/driver/templatestore"
	"github.com/stoker-k8s/stoker/internal/pemfile"
	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

func labelsFlag(usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: "labels", Aliases: []string{"label"}, Usage: usage}
}

// requestFlags describe a new cluster, for create and render.
func requestFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "cluster-template", Required: true, Usage: "`TEMPLATE`: a file, a saved name, or a template of the cloud's Magnum"},
		&cli.IntFlag{Name: "master-count", Value: 1, Usage: "number of masters, odd"},
		&cli.IntFlag{Name: "node-count", Value: 1, Usage: "number of workers"},
		&cli.StringFlag{Name: "keypair", Usage: "`NAME` of the key pair for SSH"},
		labelsFlag("labels as `K=V,...`; they replace the template's unless --merge-labels is given"),
		&cli.BoolFlag{Name: "merge-labels", Usage: "lay the given labels over the template's"},
		&cli.IntFlag{Name: "timeout", Value: spec.DefaultTimeoutMinutes, Usage: "`MINUTES` that each operation may take"},
		&cli.StringFlag{Name: "flavor", Usage: "`FLAVOR` of the workers"},
		&cli.StringFlag{Name: "master-flavor", Usage: "`FLAVOR` of the masters"},
		&cli.StringFlag{Name: "fixed-network", Usage: "existing `NETWORK` for the nodes"},
		&cli.StringFlag{Name: "fixed-subnet", Usage: "existing `SUBNET` for the nodes"},
		&cli.IntFlag{Name: "docker-volume-size", HideDefault: true, Usage: "`GB` of each node's volume for containers"},
		&cli.BoolFlag{Name: "floating-ip-enabled", Usage: "give every node a floating IP"},
		&cli.BoolFlag{Name: "floating-ip-disabled", Usage: "give no node a floating IP"},
		&cli.BoolFlag{Name: "master-lb-enabled", Usage: "put load balancers before the masters"},
		&cli.BoolFlag{Name: "master-lb-disabled", Usage: "put no load balancer before the master"},
		&cli.StringFlag{Name: "cloud-ca-bundle", Usage: "PEM `FILE` that nodes trust for the cloud's APIs, in place of the cloud's cacert"},
	}
}

// requestedCluster builds the spec that the flags describe. It calls the cloud only for a template of Magnum's.
func requestedCluster(ctx context.Context, cmd *cli.Command) (*spec.Cluster, error) {
	floatingIP, floatingIPErr := console.Toggle(cmd, "floating-ip-enabled", "floating-ip-disabled")
	masterLB, masterLBErr := console.Toggle(cmd, "master-lb-enabled", "master-lb-disabled")
	labels, labelsErr := label.Split(cmd.StringSlice("labels")...)
	if err := errors.Join(floatingIPErr, masterLBErr, labelsErr); err != nil {
		return nil, err
	}
	env := console.From(cmd)
	template, warnings, err := templatestore.New(env.Session).Resolve(ctx, cmd.String("cluster-template"))
	env.Warn(warnings...)
	if err != nil {
		return nil, err
	}
	cluster, warnings, err := spec.New(template, spec.Request{
		Name:              cmd.Args().First(),
		MasterCount:       cmd.Int("master-count"),
		NodeCount:         cmd.Int("node-count"),
		Keypair:           cmd.String("keypair"),
		Labels:            labels,
		MergeLabels:       cmd.Bool("merge-labels"),
		TimeoutMinutes:    cmd.Int("timeout"),
		Flavor:            cmd.String("flavor"),
		MasterFlavor:      cmd.String("master-flavor"),
		FixedNetwork:      cmd.String("fixed-network"),
		FixedSubnet:       cmd.String("fixed-subnet"),
		FloatingIPEnabled: floatingIP,
		MasterLBEnabled:   masterLB,
		DockerVolumeSize:  cmd.Int("docker-volume-size"),
	})
	env.Warn(warnings...)
	if err != nil {
		return nil, err
	}
	if path := cmd.String("cloud-ca-bundle"); path != "" {
		if cluster.Cloud.CABundle, err = pemfile.Certificates(path); err != nil {
			return nil, fmt.Errorf("--cloud-ca-bundle: %w", err)
		}
	}
	return cluster, nil
}
