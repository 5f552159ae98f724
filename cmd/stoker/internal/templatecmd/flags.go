package templatecmd

import (
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/driver/templatestore"
	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// valueFlags each set one field. Those without help are there for scripts written for the openstack client.
var valueFlags = []struct{ flag, field, help string }{
	{"image", "image_id", "Glance `IMAGE` of the nodes"},
	{"flavor", "flavor_id", "`FLAVOR` of the workers (default: m1.medium)"},
	{"master-flavor", "master_flavor_id", "`FLAVOR` of the masters (default: the workers')"},
	{"keypair", "keypair_id", "Nova `KEYPAIR` for SSH"},
	{"external-network", "external_network_id", "`NETWORK` for the router and floating IPs"},
	{"fixed-network", "fixed_network", "existing `NETWORK` for the nodes"},
	{"fixed-subnet", "fixed_subnet", "existing `SUBNET` for the nodes"},
	{"dns-nameserver", "dns_nameserver", "DNS `ADDRESSES`, separated by commas (default: 8.8.8.8)"},
	{"network-driver", "network_driver", "`DRIVER` of the pod network: flannel (default), calico or cilium"},
	{"docker-volume-size", "docker_volume_size", "`GB` of each node's container volume"},
	{"insecure-registry", "insecure_registry", "`REGISTRY` that nodes use without checking its certificate"},
	{"http-proxy", "http_proxy", "`URL` of the nodes' proxy for HTTP"},
	{"https-proxy", "https_proxy", "`URL` of the nodes' proxy for HTTPS"},
	{"no-proxy", "no_proxy", "`HOSTS` that bypass the proxy, separated by commas"},
	{"coe", "coe", ""},
	{"server-type", "server_type", ""},
	{"volume-driver", "volume_driver", ""},
	{"docker-storage-driver", "docker_storage_driver", ""},
	{"driver", "driver", ""},
}

// toggleFlags each set a boolean field, one way or the other.
var toggleFlags = []struct{ on, off, field, onHelp, offHelp string }{
	{"master-lb-enabled", "master-lb-disabled", "master_lb_enabled", "put a load balancer before the masters", "use no load balancer (default)"},
	{"floating-ip-enabled", "floating-ip-disabled", "floating_ip_enabled", "give each node a floating IP (default)", "give nodes no floating IP"},
	{"tls-disabled", "tls-enabled", "tls_disabled", "", ""},
	{"registry-enabled", "registry-disabled", "registry_enabled", "", ""},
	{"public", "private", "public", "", ""},
	{"hidden", "visible", "hidden", "", ""},
}

// settingFlags are shared by create and update.
func settingFlags() []cli.Flag {
	var flags []cli.Flag
	for _, f := range valueFlags {
		flags = append(flags, &cli.StringFlag{Name: f.flag, Usage: f.help, Hidden: f.help == ""})
	}
	for _, f := range toggleFlags {
		flags = append(flags,
			&cli.BoolFlag{Name: f.on, Usage: f.onHelp, Hidden: f.onHelp == ""},
			&cli.BoolFlag{Name: f.off, Usage: f.offHelp, Hidden: f.offHelp == ""})
	}
	return append(flags,
		&cli.StringSliceFlag{Name: "labels", Aliases: []string{"label"}, Usage: "set the labels `KEY=VALUE,...` (see stoker label list)"},
		&cli.StringSliceFlag{Name: "tags", Usage: "free `TAGS`, separated by commas"})
}

// changeFromFlags reads settingFlags. It also checks -c, which would otherwise fail only after the template is saved.
func changeFromFlags(cmd *cli.Command) (change spec.Change, err error) {
	if err := console.CheckColumns(cmd, templatestore.Fields()); err != nil {
		return change, err
	}
	for _, f := range valueFlags {
		if cmd.IsSet(f.flag) {
			change.Patches = append(change.Patches, replace(f.field, cmd.String(f.flag)))
		}
	}
	for _, f := range toggleFlags {
		value, err := console.Toggle(cmd, f.on, f.off)
		if err != nil {
			return change, err
		}
		if value != nil {
			change.Patches = append(change.Patches, replace(f.field, strconv.FormatBool(*value)))
		}
	}
	if cmd.IsSet("tags") {
		change.Patches = append(change.Patches, replace("tags", strings.Join(cmd.StringSlice("tags"), ",")))
	}
	for _, flag := range []string{"public", "hidden", "driver"} {
		if cmd.IsSet(flag) {
			console.From(cmd).Warn("--" + flag + " has no effect on a template that is saved on this machine")
		}
	}
	change.Labels, err = label.Split(cmd.StringSlice("labels")...)
	return change, err
}

func replace(field, value string) spec.Patch {
	return spec.Patch{Op: spec.Replace, Path: field, Value: value}
}
