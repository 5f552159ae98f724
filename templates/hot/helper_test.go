package hot_test

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/stoker-k8s/stoker/heatgen/lint"
	"github.com/stoker-k8s/stoker/templates/hot"
	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// change alters what a test cluster is made from.
type change func(*spec.ClusterTemplate, *spec.Request)

func labels(pairs ...string) change {
	return func(t *spec.ClusterTemplate, _ *spec.Request) {
		for pair := range slices.Chunk(pairs, 2) {
			t.Labels[pair[0]] = pair[1]
		}
	}
}

func allow(ranges string) change { return labels("master_lb_allowed_cidrs", ranges) }

func counts(masters, workers int) change {
	return func(_ *spec.ClusterTemplate, r *spec.Request) { r.MasterCount, r.NodeCount = masters, workers }
}

var (
	ovn     = labels("octavia_provider", "ovn")
	haproxy = labels("master_lb_provider", "haproxy")
	volumes = labels("boot_volume_size", "40", "boot_volume_type", "ssd", "etcd_volume_size", "10", "docker_volume_type", "bulk")
)

func noBalancer(t *spec.ClusterTemplate, r *spec.Request) {
	t.MasterLBEnabled, r.MasterCount = false, 1
}
func noFloatingIPs(t *spec.ClusterTemplate, _ *spec.Request)    { t.FloatingIPEnabled = false }
func containerVolumes(_ *spec.ClusterTemplate, r *spec.Request) { r.DockerVolumeSize = 100 }
func ownNetwork(_ *spec.ClusterTemplate, r *spec.Request) {
	r.FixedNetwork, r.FixedSubnet = "office", "office-v4"
}

// newCluster returns three masters and three workers with floating IPs behind amphorae, unless changed.
func newCluster(t testing.TB, changes ...change) *spec.Cluster {
	t.Helper()
	template := spec.ClusterTemplate{
		Name: "base", ImageID: "ubuntu", FlavorID: "m1.medium", MasterFlavorID: "m1.large", ExternalNetworkID: "public",
		FloatingIPEnabled: true, MasterLBEnabled: true, Labels: label.Set{},
	}
	request := spec.Request{Name: "web", MasterCount: 3, NodeCount: 3}
	for _, apply := range changes {
		apply(&template, &request)
	}
	c, _, err := spec.New(template, request)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func nextGeneration(c *spec.Cluster) *spec.Cluster {
	c.Operation = spec.Operation{Kind: spec.Update, Generation: c.Operation.Generation + 1}
	return c
}

func lookedUp(c *spec.Cluster) *spec.Cluster {
	c.Cloud = spec.CloudFacts{
		ExternalNetworkID: "external-id", NetworkID: "network-id", SubnetID: "subnet-id", SubnetCIDR: netip.MustParsePrefix("192.168.4.0/22"),
	}
	return c
}

func build(t testing.TB, c *spec.Cluster) *hot.Stack {
	t.Helper()
	stack, err := hot.Cluster(c)
	if err != nil {
		t.Fatal(err)
	}
	return stack
}

func mustLintClean(t *testing.T, stack *hot.Stack, parameters map[string]string) {
	t.Helper()
	input := lint.Stack{
		Template:     lint.File{Name: "template.yaml", Data: stack.Template},
		Environments: []lint.File{{Name: "environment.yaml", Data: stack.Environment}},
		Files:        map[string][]byte{},
		Parameters:   map[string]any{},
	}
	for name, text := range stack.Files {
		input.Files[name] = []byte(text)
	}
	for name, value := range parameters {
		input.Parameters[name] = value
	}
	for _, finding := range lint.Check(input, lint.Options{RequireParameters: true}) {
		t.Error(finding)
	}
}

// document is a template, read back.
type document struct {
	Parameters map[string]struct{ Hidden bool }
	Resources  map[string]resource
	Outputs    map[string]any
}

type resource struct {
	Type       string
	DependsOn  []string `yaml:"depends_on"`
	Properties map[string]any
}

func read[T string | []byte](t *testing.T, text T) document {
	t.Helper()
	var d document
	if err := yaml.Unmarshal([]byte(text), &d); err != nil {
		t.Fatal(err)
	}
	return d
}

func (d document) named(resourceType string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d.Resources)), func(name string) bool { return d.Resources[name].Type != resourceType })
}

// text prints a part of a document, with its maps sorted.
func text(v any) string { return fmt.Sprint(v) }

// waitsFor returns every resource that must exist before the named one.
func (d document) waitsFor(name string) map[string]bool {
	found := map[string]bool{}
	var walk func(v any)
	visit := func(name string) {
		if !found[name] {
			found[name] = true
			maps.Copy(found, d.waitsFor(name))
		}
	}
	walk = func(v any) {
		switch v := v.(type) {
		case []any:
			for _, item := range v {
				walk(item)
			}
		case map[string]any:
			if target, ok := v["get_resource"].(string); ok {
				visit(target)
			} else if args, ok := v["get_attr"].([]any); ok {
				visit(args[0].(string))
			}
			walk(slices.Collect(maps.Values(v)))
		}
	}
	walk(d.Resources[name].Properties)
	for _, other := range d.Resources[name].DependsOn {
		visit(other)
	}
	return found
}
