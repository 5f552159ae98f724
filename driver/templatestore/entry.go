package templatestore

import (
	"fmt"
	"strings"

	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// Source is where a template is kept.
type Source string

// The sources.
const (
	Saved  Source = "saved"
	Magnum Source = "magnum"
)

// Fields returns the fields of a template in the order of `openstack coe cluster template show`.
func Fields() []string {
	return strings.Fields(`insecure_registry labels updated_at floating_ip_enabled fixed_subnet master_flavor_id uuid
		no_proxy https_proxy tls_disabled keypair_id public http_proxy docker_volume_size server_type external_network_id
		cluster_distro image_id volume_driver registry_enabled docker_storage_driver apiserver_port name created_at
		network_driver fixed_network coe flavor_id master_lb_enabled dns_nameserver hidden tags`)
}

// Entry is a template as it is kept, whether or not stoker can build a cluster from it.
type Entry struct {
	Source Source
	// values are as Magnum's API gives them.
	values map[string]any
}

const hiddenValue = "(hidden)"

// Value returns one of Fields for display, with secrets hidden. It is nil if the field is not set.
func (e Entry) Value(field string) any {
	text := e.text(field)
	switch at := strings.LastIndex(text, "@"); {
	case field == "labels":
		labels := e.labels()
		for name := range labels {
			if label.HoldsSecret(name) {
				labels[name] = hiddenValue
			}
		}
		return labels
	case text == "":
		return nil
	case at >= 0 && (strings.HasSuffix(field, "_proxy") || field == "insecure_registry"):
		return hiddenValue + text[at:]
	}
	return e.values[field]
}

func (e Entry) text(field string) string { return textOf(e.values[field]) }

func textOf(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

func (e Entry) labels() label.Set {
	labels := label.Set{}
	values, _ := e.values["labels"].(map[string]any)
	for name, value := range values {
		labels[name] = textOf(value)
	}
	return labels
}

// template checks the entry by the rules for a file.
func (e Entry) template() (spec.ClusterTemplate, []string, error) {
	change := spec.Change{Labels: e.labels()}
	for _, field := range Fields() {
		if field != "labels" {
			change.Patches = append(change.Patches, spec.Patch{Op: spec.Replace, Path: field, Value: e.text(field)})
		}
	}
	return spec.DefaultClusterTemplate().Apply(change)
}
