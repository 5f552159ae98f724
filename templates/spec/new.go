package spec

import (
	"cmp"
	"strings"

	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// DefaultTimeoutMinutes is Magnum's default for --timeout.
const DefaultTimeoutMinutes = 60

// Request holds what `cluster create` lays over a cluster template. An empty or nil setting keeps the template's.
type Request struct {
	Name        string
	MasterCount int
	NodeCount   int
	Keypair     string
	// Labels replace the template's unless MergeLabels is set. Nil means that none were given.
	Labels      label.Set
	MergeLabels bool
	// TimeoutMinutes is DefaultTimeoutMinutes if 0.
	TimeoutMinutes    int
	Flavor            string
	MasterFlavor      string
	FixedNetwork      string
	FixedSubnet       string
	FloatingIPEnabled *bool
	MasterLBEnabled   *bool
	DockerVolumeSize  int
}

// New returns the checked first generation of a cluster. Its UUID and Cloud are left for the driver to set.
// The warnings do not repeat those of ParseClusterTemplate.
func New(t ClusterTemplate, r Request) (c *Cluster, warnings []string, err error) {
	var found report
	checkCounts(r.MasterCount, r.NodeCount, &found)
	if t.ImageID == "" {
		found.fail(errNoImage)
	}
	t.Labels, _, err = label.Normalize(t.Labels)
	found.fail(err)
	t.Labels = label.Merge(nil, t.Labels)
	labels := r.labelsOver(t.Labels, &found)
	own := r.settingsOver(t, &found)
	if !found.ok() {
		return nil, nil, found.err()
	}

	flavor := cmp.Or(own.FlavorID, defaultFlavor)
	c = &Cluster{
		FormatVersion:     FormatVersion,
		Name:              r.Name,
		Template:          t,
		Labels:            labels,
		Keypair:           own.KeypairID,
		FixedNetwork:      own.FixedNetwork,
		FixedSubnet:       own.FixedSubnet,
		FloatingIPEnabled: own.FloatingIPEnabled,
		MasterLBEnabled:   own.MasterLBEnabled,
		DockerVolumeSize:  cmp.Or(r.DockerVolumeSize, t.DockerVolumeSize),
		TimeoutMinutes:    cmp.Or(r.TimeoutMinutes, DefaultTimeoutMinutes),
		NodeGroups: []NodeGroup{
			// Magnum falls back to m1.small for masters, which has fewer CPUs than kubeadm accepts.
			newGroup(t, DefaultMasterGroup, Master, cmp.Or(own.MasterFlavorID, flavor), r.MasterCount),
			newGroup(t, DefaultWorkerGroup, Worker, flavor, r.NodeCount),
		},
		Operation: Operation{Kind: Create, Generation: 1},
	}
	if err := c.Check(); err != nil {
		return nil, nil, err
	}
	c.warnOfIdleSettings(&found)
	return c, found.warnings, nil
}

func newGroup(t ClusterTemplate, name string, role Role, flavor string, count int) NodeGroup {
	group := NodeGroup{
		Name: name, Role: role, Image: t.ImageID, ImageID: t.ImageID, Flavor: flavor, FlavorID: flavor,
		OSDistro: t.ClusterDistro, Nodes: []Node{},
	}
	group.Grow(count, 1)
	return group
}

// settingsOver returns the template with the request's settings in place of its own.
func (r Request) settingsOver(t ClusterTemplate, found *report) ClusterTemplate {
	for _, setting := range [][2]string{
		{"keypair_id", r.Keypair}, {"flavor_id", r.Flavor}, {"master_flavor_id", r.MasterFlavor},
		{"fixed_network", r.FixedNetwork}, {"fixed_subnet", r.FixedSubnet},
	} {
		if field, text := setting[0], setting[1]; text != "" {
			t.setField(field, text, "", found)
		}
	}
	if r.FloatingIPEnabled != nil {
		t.FloatingIPEnabled = *r.FloatingIPEnabled
	}
	if r.MasterLBEnabled != nil {
		t.MasterLBEnabled = *r.MasterLBEnabled
	}
	return t
}

// labelsOver returns the labels in force, given the template's.
func (r Request) labelsOver(base label.Set, found *report) label.Set {
	given := found.normalize(r.Labels)
	if given == nil {
		return nil
	}
	labels := label.Merge(base, given)
	if r.Labels != nil && !r.MergeLabels {
		replaced, dropped, err := label.Replace(base, given)
		if err != nil {
			found.failf("--labels replaces all of the template's labels, so %w\n  add --merge-labels to keep it, or pass %s= to open the API",
				err, label.MasterLBAllowedCIDRs.Name)
			return nil
		}
		if len(dropped) > 0 {
			found.warnf("--labels replaces all of the template's labels and drops %s; add --merge-labels to keep them", strings.Join(dropped, ", "))
		}
		labels = replaced
	}
	found.warnIfOpened(base, labels)
	return labels
}
