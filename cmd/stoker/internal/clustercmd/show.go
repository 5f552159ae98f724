package clustercmd

import (
	"cmp"
	"context"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/driver"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

func showCommand() *cli.Command {
	return &cli.Command{
		Name: "show", Usage: "Show a cluster and its health", ArgsUsage: "NAME",
		Flags: append(console.FormatFlags(),
			&cli.BoolFlag{Name: "private", Usage: "ask for health at the API's private address"},
			&cli.BoolFlag{Name: "no-health", Usage: "do not connect to the cluster's API"},
		),
		Action: withDriver(show),
	}
}

func show(ctx context.Context, cmd *cli.Command, d *driver.Driver) error {
	details, err := d.Show(ctx, cmd.Args().First())
	if err != nil {
		return err
	}
	health := driver.UnknownHealth("not checked")
	if wantsHealth(cmd) {
		health = d.Health(ctx, details, cmd.Bool("private"))
		console.From(cmd).Warn(health.Warnings...)
	}
	return console.PrintRecord(cmd, clusterFields(details, health))
}

// wantsHealth spares a script that asks for other columns the wait for an API that it may not reach.
func wantsHealth(cmd *cli.Command) bool {
	columns := cmd.StringSlice("column")
	return !cmd.Bool("no-health") && (len(columns) == 0 || slices.ContainsFunc(columns, func(column string) bool {
		return slices.Contains([]string{"health_status", "health_status_reason", "certificate_expiry"}, column)
	}))
}

// clusterFields are those of `openstack coe cluster show`, in its order, and then stoker's own.
func clusterFields(d *driver.Details, health driver.Health) []console.Field {
	c := d.Spec
	reason, faults := d.StatusReason, map[string]string{}
	if d.Failure != nil {
		reason = d.Failure.Error()
		faults[cmp.Or(d.Failure.Resource, c.Name)] = d.Failure.Reason
	}
	overridden, skipped, added := compareLabels(c.Template.Labels, c.Labels)
	var expiry any
	if !health.Expiry.At.IsZero() {
		expiry = map[string]any{"certificate": health.Expiry.Of, "expires_at": timestamp(health.Expiry.At)}
	}
	return []console.Field{
		{Name: "status", Value: d.Status},
		{Name: "health_status", Value: health.Status},
		{Name: "cluster_template_id", Value: orNil(cmp.Or(c.Template.UUID, c.Template.Name))},
		{Name: "node_addresses", Value: d.Addresses.Nodes},
		{Name: "uuid", Value: c.UUID},
		{Name: "stack_id", Value: d.StackID},
		{Name: "status_reason", Value: orNil(reason)},
		{Name: "created_at", Value: timestamp(d.CreatedAt)},
		{Name: "updated_at", Value: timestamp(d.UpdatedAt)},
		{Name: "coe_version", Value: label.KubeTag.Get(c.Labels).String()},
		{Name: "labels", Value: c.Labels},
		{Name: "labels_overridden", Value: overridden},
		{Name: "labels_skipped", Value: skipped},
		{Name: "labels_added", Value: added},
		{Name: "fixed_network", Value: orNil(c.FixedNetwork)},
		{Name: "fixed_subnet", Value: orNil(c.FixedSubnet)},
		{Name: "floating_ip_enabled", Value: c.FloatingIPEnabled},
		{Name: "faults", Value: faults},
		{Name: "keypair", Value: orNil(c.Keypair)},
		{Name: "api_address", Value: orNil(d.Addresses.API)},
		{Name: "master_addresses", Value: d.Addresses.Masters},
		{Name: "master_lb_enabled", Value: c.MasterLBEnabled},
		{Name: "create_timeout", Value: c.TimeoutMinutes},
		{Name: "node_count", Value: len(c.Workers().Nodes)},
		{Name: "discovery_url", Value: nil},
		{Name: "docker_volume_size", Value: orNil(c.DockerVolumeSize)},
		{Name: "master_count", Value: len(c.Masters().Nodes)},
		{Name: "container_version", Value: nil},
		{Name: "name", Value: c.Name},
		{Name: "master_flavor_id", Value: c.Masters().Flavor},
		{Name: "flavor_id", Value: c.Workers().Flavor},
		{Name: "health_status_reason", Value: health.Reasons},
		{Name: "project_id", Value: d.ProjectID},
		{Name: "api_private_address", Value: orNil(d.Addresses.PrivateAPI)},
		{Name: "allowed_cidrs", Value: driver.AllowedCIDRs(c)},
		{Name: "certificate_expiry", Value: expiry},
	}
}

// compareLabels sorts the differences as Magnum does. Overridden labels have the template's value.
func compareLabels(template, cluster label.Set) (overridden, skipped, added label.Set) {
	overridden, skipped, added = label.Set{}, label.Set{}, label.Set{}
	for name, value := range template {
		if own, ok := cluster[name]; !ok {
			skipped[name] = value
		} else if own != value {
			overridden[name] = value
		}
	}
	for name, value := range cluster {
		if _, ok := template[name]; !ok {
			added[name] = value
		}
	}
	return overridden, skipped, added
}
