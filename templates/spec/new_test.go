package spec_test

import (
	"fmt"
	"math"
	"net/netip"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

func TestNew(t *testing.T) {
	base := template(nil)
	base.KeypairID = "theirs"
	c, warnings, err := spec.New(base, spec.Request{Name: "web", MasterCount: 1, NodeCount: 2, Keypair: "mine", MasterFlavor: "big", FloatingIPEnabled: new(false)})
	if err != nil || len(warnings) > 0 {
		t.Fatal(warnings, err)
	}
	want := spec.NodeGroup{
		Name: "default-worker", Role: spec.Worker, Image: "ubuntu", ImageID: "ubuntu", Flavor: "m1.medium", FlavorID: "m1.medium", NextSerial: 2,
		Nodes: []spec.Node{{Serial: 0, Generation: 1, ImageID: "ubuntu", FlavorID: "m1.medium"}, {Serial: 1, Generation: 1, ImageID: "ubuntu", FlavorID: "m1.medium"}},
	}
	if diff := cmp.Diff(want, *c.Workers()); diff != "" {
		t.Errorf("workers (-want +got):\n%s", diff)
	}
	if c.Keypair != "mine" || c.Template.KeypairID != "theirs" || c.Masters().Flavor != "big" || c.APIFloatingIP() || c.TimeoutMinutes != 60 {
		t.Errorf("the request is not laid over the template: %+v", c)
	}
}

func TestNewRefuses(t *testing.T) {
	type change = func(*spec.ClusterTemplate, *spec.Request)
	labelled := func(name, value string) change {
		return func(t *spec.ClusterTemplate, _ *spec.Request) { t.Labels = label.Set{name: value} }
	}
	for want, edit := range map[string]change{
		"must be a letter":         func(_ *spec.ClusterTemplate, r *spec.Request) { r.Name = "1web" },
		`"a/b" must be`:            func(_ *spec.ClusterTemplate, r *spec.Request) { r.Name = "a/b" },
		"from 0 to 1000":           func(_ *spec.ClusterTemplate, r *spec.Request) { r.NodeCount = math.MaxInt },
		"from 1 to 9":              func(_ *spec.ClusterTemplate, r *spec.Request) { r.MasterCount = math.MaxInt },
		"timeout":                  func(_ *spec.ClusterTemplate, r *spec.Request) { r.TimeoutMinutes = -1 },
		"docker_volume_size":       func(_ *spec.ClusterTemplate, r *spec.Request) { r.DockerVolumeSize = -1 },
		"control character":        func(_ *spec.ClusterTemplate, r *spec.Request) { r.Flavor = "a\nb" },
		"need a load balancer":     func(_ *spec.ClusterTemplate, r *spec.Request) { r.MasterLBEnabled = new(false) },
		"go together":              func(_ *spec.ClusterTemplate, r *spec.Request) { r.FixedNetwork = "mine" },
		"no image_id":              func(t *spec.ClusterTemplate, _ *spec.Request) { t.ImageID = "" },
		"need an external network": func(t *spec.ClusterTemplate, _ *spec.Request) { t.ExternalNetworkID = "" },

		"10.100.0.0/16 overlaps fixed_subnet_cidr 10.100.1.0/24": labelled("fixed_subnet_cidr", "10.100.1.0/24"),
		"has 8 addresses":               labelled("fixed_subnet_cidr", "10.0.0.0/29"),
		"ordinary addresses":            labelled("fixed_subnet_cidr", "169.254.0.0/16"),
		"room for 4 of the 5 nodes":     labelled("flannel_network_cidr", "10.100.0.0/22"),
		"from /8 to /24":                labelled("flannel_network_cidr", "10.100.0.0/25"),
		"room for 2 of the 5 nodes":     labelled("flannel_network_subnetlen", "17"),
		"from /12 to /28":               labelled("service_cluster_ip_range", "10.254.0.0/29"),
		"does not offer SOURCE_IP_PORT": labelled("octavia_lb_algorithm", "SOURCE_IP_PORT"),
	} {
		t.Run(want, func(t *testing.T) {
			base, r := template(nil), request()
			edit(&base, &r)
			_, _, err := spec.New(base, r)
			wantError(t, err, want)
		})
	}
}

func TestF20EvenMasters(t *testing.T) {
	r := request()
	r.MasterCount = 2
	_, _, err := spec.New(template(nil), r)
	wantError(t, err, "use 1 or 3")
}

func TestF4OVNAlgorithm(t *testing.T) {
	if got := cluster(t, nil).LBAlgorithm(); got != "ROUND_ROBIN" {
		t.Errorf("amphora defaults to %s", got)
	}
	c := cluster(t, label.Set{"octavia_provider": "OVN", allowList: "203.0.113.0/24"})
	if c.Balancer() != spec.OVN || c.LBAlgorithm() != "SOURCE_IP_PORT" || len(c.AllowedCIDRs()) != 2 {
		t.Errorf("got %s, %s, %v", c.Balancer(), c.LBAlgorithm(), c.AllowedCIDRs())
	}
	_, _, err := spec.New(template(label.Set{"octavia_provider": "ovn", "octavia_lb_algorithm": "round_robin"}), request())
	wantError(t, err, "does not offer ROUND_ROBIN", "use SOURCE_IP_PORT")
}

func TestF2TheSubnetJoinsTheAllowList(t *testing.T) {
	for list, want := range map[string]string{
		"":                           "[]",
		"203.0.113.0/24":             "[10.0.0.0/24 203.0.113.0/24]",
		"203.0.113.0/24,10.0.0.0/24": "[10.0.0.0/24 203.0.113.0/24]",
	} {
		if got := fmt.Sprint(cluster(t, label.Set{allowList: list}).AllowedCIDRs()); got != want {
			t.Errorf("%q gives %s, want %s", list, got, want)
		}
	}
}

func TestTheUsersSubnetIsCheckedOnceKnown(t *testing.T) {
	r := request()
	r.FixedNetwork, r.FixedSubnet = "net", "subnet"
	c, _, err := spec.New(template(label.Set{"flannel_network_cidr": "10.0.0.0/16"}), r)
	if err != nil || c.SubnetKnown() {
		t.Fatalf("the default subnet must not count: %v", err)
	}
	c.Cloud.SubnetCIDR = netip.MustParsePrefix("10.0.7.0/24")
	wantError(t, c.Check(), "overlaps fixed_subnet 10.0.7.0/24")
	c.Cloud.SubnetCIDR = netip.MustParsePrefix("2001:db8::/64")
	wantError(t, c.Check(), "is IPv6")
}

func TestF7ClusterLabelsAndTheTemplates(t *testing.T) {
	guarded := label.Set{"kube_tag": "v1.31.2", allowList: "203.0.113.0/24"}
	create := func(base, given label.Set, merge bool) (*spec.Cluster, []string, error) {
		r := request()
		r.Labels, r.MergeLabels = given, merge
		return spec.New(template(base), r)
	}
	_, _, err := create(guarded, label.Set{"auto_healing_enabled": "true"}, false)
	wantError(t, err, "--merge-labels", allowList+"=203.0.113.0/24 would be dropped")
	_, _, err = create(label.Set{"API_" + allowList: "203.0.113.0/24"}, label.Set{"grafana_admin_passwd": "x"}, false)
	wantError(t, err, "--merge-labels")

	for name, test := range map[string]struct {
		given, want label.Set
		merge       bool
		warnings    []string
	}{
		"none given": {want: guarded},
		"merged":     {given: label.Set{"kube_tag": "v1.32.0"}, merge: true, want: label.Set{"kube_tag": "v1.32.0", allowList: "203.0.113.0/24"}},
		"replaced": {
			given: label.Set{"api_" + allowList: "192.0.2.0/24"}, want: label.Set{allowList: "192.0.2.0/24"},
			warnings: []string{"drops kube_tag; add --merge-labels"},
		},
		"opened on purpose": {given: label.Set{allowList: ""}, want: label.Set{}, warnings: []string{"drops kube_tag", "lets everyone in"}},
	} {
		t.Run(name, func(t *testing.T) {
			c, warnings, err := create(guarded, test.given, test.merge)
			if err != nil {
				t.Fatal(err)
			}
			if !cmp.Equal(c.Labels, test.want) || len(warnings) != len(test.warnings) {
				t.Errorf("labels %v, warnings %q", c.Labels, warnings)
			}
			wantMessages(t, warnings, test.warnings...)
		})
	}
}

func TestLabelsThatOtherSettingsOverruleWarn(t *testing.T) {
	base := template(label.Set{"octavia_provider": "ovn", "master_lb_floating_ip_enabled": "false", "calico_ipv4pool": "172.20.0.0/16", "boot_volume_type": "ssd"})
	_, warnings, err := spec.New(base, spec.Request{Name: "web", MasterCount: 1, MasterLBEnabled: new(false)})
	if err != nil {
		t.Fatal(err)
	}
	wantMessages(t, warnings, "octavia_provider has no effect", "master_lb_floating_ip_enabled has no", "calico_ipv4pool has no", "boot_volume_type has no")
}
