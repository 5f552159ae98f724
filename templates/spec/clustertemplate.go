package spec

import (
	"errors"

	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// ClusterTemplate holds the settings that clusters share, under Magnum's field names.
type ClusterTemplate struct {
	UUID              string    `json:"uuid,omitempty"`
	Name              string    `json:"name"`
	ImageID           string    `json:"image_id"`
	FlavorID          string    `json:"flavor_id"`
	MasterFlavorID    string    `json:"master_flavor_id"`
	KeypairID         string    `json:"keypair_id,omitempty"`
	ExternalNetworkID string    `json:"external_network_id,omitempty"`
	FixedNetwork      string    `json:"fixed_network,omitempty"`
	FixedSubnet       string    `json:"fixed_subnet,omitempty"`
	DNSNameserver     string    `json:"dns_nameserver,omitempty"`
	FloatingIPEnabled bool      `json:"floating_ip_enabled"`
	MasterLBEnabled   bool      `json:"master_lb_enabled"`
	NetworkDriver     string    `json:"network_driver,omitempty"`
	VolumeDriver      string    `json:"volume_driver,omitempty"`
	DockerVolumeSize  int       `json:"docker_volume_size,omitempty"`
	InsecureRegistry  string    `json:"insecure_registry,omitempty"`
	HTTPProxy         string    `json:"http_proxy,omitempty"`
	HTTPSProxy        string    `json:"https_proxy,omitempty"`
	NoProxy           string    `json:"no_proxy,omitempty"`
	ClusterDistro     string    `json:"cluster_distro,omitempty"`
	Tags              string    `json:"tags,omitempty"`
	Labels            label.Set `json:"labels"`
}

const (
	defaultFlavor        = "m1.medium"
	defaultNetworkDriver = "flannel"
)

// DefaultClusterTemplate returns what `openstack coe cluster template create` starts from.
func DefaultClusterTemplate() ClusterTemplate {
	return ClusterTemplate{
		FlavorID:          defaultFlavor,
		DNSNameserver:     "8.8.8.8",
		FloatingIPEnabled: true,
		NetworkDriver:     defaultNetworkDriver,
		Labels:            label.Set{},
	}
}

var errNoImage = errors.New("the cluster template has no image_id; name the Glance image of the nodes")

// Apply returns a changed copy of the template. A patch's path is a field, or labels/KEY.
func (t ClusterTemplate) Apply(change Change) (next ClusterTemplate, warnings []string, err error) {
	var r report
	before := t
	for _, patch := range change.editLabels(&t.Labels, &r) {
		if patch.Op == Remove && patch.Value != "" {
			r.failf("remove %s takes no value", patch.Path)
			continue
		}
		t.setField(patch.Path, patch.Value, "", &r)
	}
	if before.ImageID != "" && t.ImageID != before.ImageID && t.ClusterDistro == before.ClusterDistro {
		t.ClusterDistro = "" // It described the old image.
	}
	if r.ok() && t.ImageID == "" {
		r.fail(errNoImage)
	}
	if !r.ok() {
		return ClusterTemplate{}, nil, r.err()
	}
	return t, r.warnings, nil
}
