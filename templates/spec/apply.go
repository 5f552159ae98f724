package spec

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/stoker-k8s/stoker/internal/suggest"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

const nodeCountField = "node_count"

// Apply returns the cluster's next generation, and leaves c as it is.
// If the change changes nothing, next is nil and there is no error.
func (c *Cluster) Apply(change Change) (next *Cluster, warnings []string, err error) {
	if next, err = c.Clone(); err != nil {
		return nil, nil, err
	}
	next.Operation = Operation{Kind: Update, Generation: c.Operation.Generation + 1}
	var r report
	for _, patch := range change.editLabels(&next.Labels, &r) {
		next.applyField(patch, &r)
	}
	keepImmutable(c.Labels, next.Labels, &r)
	if !r.ok() {
		return nil, nil, r.err()
	}
	if len(Diff(c, next)) == 0 {
		return nil, r.warnings, nil
	}
	if err := next.Check(); err != nil {
		return nil, nil, err
	}
	return next, r.warnings, nil
}

func (c *Cluster) applyField(patch Patch, r *report) {
	if patch.Path != nodeCountField {
		hint := suggest.Hint(patch.Path, []string{nodeCountField, labelsField})
		if info, ok := label.Lookup(patch.Path); ok {
			hint = "; did you mean labels/" + info.Name + "?"
		}
		r.failf("%.80q cannot be updated: the paths are node_count, labels and labels/KEY%s", patch.Path, hint)
		return
	}
	workers := c.Workers()
	count, err := label.Int(0, maxWorkers).Parse(patch.Value)
	switch {
	case patch.Op == Remove:
		r.failf("node_count cannot be removed; use `replace node_count=N`")
	case err != nil:
		r.failf("node_count: %w", err)
	case count < len(workers.Nodes):
		r.failf("node_count can only grow from %d for now: removing a node needs a drain, which stoker does not do yet", len(workers.Nodes))
	default:
		workers.Grow(count-len(workers.Nodes), c.Operation.Generation)
	}
}

// keepImmutable refuses a new value for a label that running nodes cannot take up.
// Spelling out or dropping such a label's default is no change.
func keepImmutable(before, after label.Set, r *report) {
	for _, name := range labelNames(before, after) {
		info, _ := label.Lookup(name)
		if info.Status != label.Supported || info.Mutable || before[name] == after[name] {
			continue
		}
		if old := cmp.Or(before[name], info.Default); old != cmp.Or(after[name], info.Default) {
			r.failf("label %s is fixed at create (it is %q), since servers or load balancers would have to be replaced\n  an update can change: %s",
				name, old, strings.Join(mutableLabels(), ", "))
		}
		if after[name] = before[name]; before[name] == "" {
			delete(after, name)
		}
	}
}

func mutableLabels() []string {
	var names []string
	for _, info := range label.All() {
		if info.Mutable {
			names = append(names, info.Name)
		}
	}
	return names
}

// labelNames returns the names in either set, sorted.
func labelNames(a, b label.Set) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(names)
	return slices.Compact(names)
}

// Difference is one setting that two generations of a cluster disagree on. An empty value is an unset one.
type Difference struct {
	// Field is written as the path of a patch, such as node_count or labels/kube_tag.
	Field string `json:"field"`
	Old   string `json:"old"`
	New   string `json:"new"`
}

// Diff lists what the user would see change between two clusters: the fields, then the labels by name.
func Diff(old, next *Cluster) []Difference {
	var differences []Difference
	add := func(field, a, b string) {
		if a != b {
			differences = append(differences, Difference{Field: field, Old: a, New: b})
		}
	}
	nextSettings := next.settings()
	for i, setting := range old.settings() {
		add(setting[0], setting[1], nextSettings[i][1])
	}
	for _, name := range labelNames(old.Labels, next.Labels) {
		add(labelsField+"/"+name, old.Labels[name], next.Labels[name])
	}
	return differences
}

// settings returns the name and value of each field that a user chooses.
func (c *Cluster) settings() [][2]string {
	t := c.Template
	return [][2]string{
		{"master_count", strconv.Itoa(len(c.Masters().Nodes))},
		{nodeCountField, strconv.Itoa(len(c.Workers().Nodes))},
		{"image_id", c.Workers().Image},
		{"master_flavor_id", c.Masters().Flavor},
		{"flavor_id", c.Workers().Flavor},
		{"keypair", c.Keypair},
		{"external_network_id", t.ExternalNetworkID},
		{"fixed_network", c.FixedNetwork},
		{"fixed_subnet", c.FixedSubnet},
		{"dns_nameserver", t.DNSNameserver},
		{"floating_ip_enabled", strconv.FormatBool(c.FloatingIPEnabled)},
		{"master_lb_enabled", strconv.FormatBool(c.MasterLBEnabled)},
		{"docker_volume_size", strconv.Itoa(c.DockerVolumeSize)},
		{"network_driver", t.NetworkDriver},
		{"insecure_registry", t.InsecureRegistry},
		{"http_proxy", t.HTTPProxy},
		{"https_proxy", t.HTTPSProxy},
		{"no_proxy", t.NoProxy},
	}
}
