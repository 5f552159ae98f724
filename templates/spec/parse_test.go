package spec_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

func parseFile(t *testing.T, path string) (spec.ClusterTemplate, []string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	parsed, warnings, err := spec.ParseClusterTemplate(data)
	if err != nil {
		t.Fatal(err)
	}
	return parsed, warnings
}

// The files are the output of `openstack coe cluster template show` on Magnum 15.
func TestParseMagnumShow(t *testing.T) {
	want := spec.ClusterTemplate{
		UUID: "d71f79c3-9c17-4bc6-b370-7893389dd197", Name: "spec-sample", ImageID: "fedora-coreos", ClusterDistro: "fedora-coreos",
		FlavorID: "m1.medium", MasterFlavorID: "m1.medium", ExternalNetworkID: "public", DNSNameserver: "192.0.2.53,192.0.2.54",
		FloatingIPEnabled: true, MasterLBEnabled: true, NetworkDriver: "calico", Tags: "b,a",
		Labels: label.Set{"auto_healing_enabled": "True", "kube_tag": "v1.34.3", allowList: "198.51.100.0/24,203.0.113.0/24"},
	}
	for _, path := range []string{"testdata/magnum-show.yaml", "testdata/magnum-show.json"} {
		got, warnings := parseFile(t, path)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", path, diff)
		}
		wantMessages(t, warnings, "auto_healing_enabled", "installs no pod network")
	}
}

func TestParseAsPeopleWriteIt(t *testing.T) {
	want := spec.DefaultClusterTemplate()
	want.ImageID, want.MasterLBEnabled, want.DockerVolumeSize = "22.10", true, 20
	want.Labels = label.Set{allowList: "192.0.2.0/24,203.0.113.0/24", "wait_for_nodes": "false"}
	const fields = "image_id: 22.10\nmaster_lb_enabled: true\ndocker_volume_size: 20\n"
	const clean = fields + "labels:\n  master_lb_allowed_cidrs: 192.0.2.0/24,203.0.113.0/24\n  wait_for_nodes: false\n"
	for name, text := range map[string]string{
		"clean":         clean,
		"BOM and CRLF":  "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"upper case":    strings.ToUpper(clean),
		"YAML 1.1":      strings.NewReplacer("true", "yes", "false", "Off").Replace(clean),
		"quoted":        strings.NewReplacer("true", `"True"`, " 20\n", " ' 20 '\n").Replace(clean),
		"markers":       "---\n" + clean + "---\n",
		"nulls":         clean + "keypair_id:\nflavor_id: ~\nfloating_ip_enabled: '-'\nlinks: [{href: x}]\n",
		"YAML list":     fields + "labels:\n  master_lb_allowed_cidrs: [203.0.113.0/24, 192.0.2.0/24]\n  wait_for_nodes: n\n",
		"block of text": fields + "labels:\n  master_lb_allowed_cidrs: |\n    203.0.113.0/24\n    192.0.2.0/24\n  wait_for_nodes: 0\n",
		"one string":    fields + "labels: master_lb_allowed_cidrs=192.0.2.0/24,203.0.113.0/24,wait_for_nodes=false\n",
		"lines":         fields + "labels: |\n  master_lb_allowed_cidrs=192.0.2.0/24,\n  203.0.113.0/24\n\n  wait_for_nodes=false\n",
		"list of pairs": fields + "labels:\n- master_lb_allowed_cidrs=192.0.2.0/24,203.0.113.0/24\n- wait_for_nodes=false\n",
		"Python dict":   fields + `labels: "{u'master_lb_allowed_cidrs': u'192.0.2.0/24,203.0.113.0/24', 'wait_for_nodes': False, 'kube_tag': None}"`,
		"JSON": "{\n\t\"image_id\": \"22.10\",\n\t\"master-lb-enabled\": true,\n\t\"docker_volume_size\": \"20\",\n" +
			`"labels": {"api_master_lb_allowed_cidrs": "192.0.2.0\/24, 203.0.113.0\/24", "wait_for_nodes": false}}`,
	} {
		t.Run(name, func(t *testing.T) {
			got, warnings, err := spec.ParseClusterTemplate([]byte(text))
			if diff := cmp.Diff(want, got); err != nil || len(warnings) > 0 || diff != "" {
				t.Errorf("error %v, warnings %q, (-want +got):\n%s", err, warnings, diff)
			}
		})
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "empty",
		"labels:\n\ta: b":                    "line 2 holds a tab",
		"- a":                                "mapping of fields",
		"a: [":                               "not YAML or JSON: line 1",
		"name: a\n---\nname: b":              "line 2: a second document",
		"name: a\nmaster_lb_enable: true":    `line 2: unknown field "master_lb_enable"; did you mean "master_lb_enabled"?`,
		"image: ubuntu":                      `did you mean "image_id"?`,
		allowList + ": 192.0.2.0/24":         "put it under labels",
		"name: a\nName: b":                   "already given on line 1",
		"name: {a: b}":                       "plain value",
		"tls_disabled: true":                 "TLS only",
		"coe: swarm":                         "Kubernetes clusters only",
		"server_type: bm":                    "virtual machines only",
		"master_lb_enabled: maybe":           "neither true nor false",
		"dns_nameserver: dns.example.com":    "not an IPv4 address",
		`no_proxy: "a$(b)"`:                  "not a host name",
		"labels:\n  a: b\n  kube_tag: 1.30":  `line 3: label kube_tag: "1.30" is not a version`,
		"labels:\n  a: b\n  a: c":            "already given on line 2",
		"labels:\n  a: {b: c}":               "plain value",
		`labels: "{'a': 'b'"`:                "not a dictionary",
		"#" + strings.Repeat("x", 64<<10):    "over the limit of 64 KiB",
		"labels:\n  " + allowList + ": ['']": "plain value",
	} {
		t.Run(want, func(t *testing.T) {
			_, _, err := spec.ParseClusterTemplate([]byte(text))
			wantError(t, err, want)
		})
	}
}

func TestAProxyPasswordIsRefusedAndNotPrinted(t *testing.T) {
	for _, proxy := range []string{"http://bob:hunter2@proxy:3128", "bob:hunter2@proxy:3128", "http://bob:hunter2/%@proxy"} {
		_, _, err := spec.ParseClusterTemplate([]byte("https_proxy: " + proxy))
		if wantError(t, err, "every reader of the project"); strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the password is in %q", err)
		}
	}
}

func TestFieldsWithoutEffectWarn(t *testing.T) {
	_, warnings, err := spec.ParseClusterTemplate([]byte("volume_driver: cinder\nregistry_enabled: true\napiserver_port: 8443\ndocker_storage_driver: devicemapper"))
	if err != nil {
		t.Fatal(err)
	}
	wantMessages(t, warnings, "volume_driver=cinder has no effect", "registry_enabled", "apiserver_port", "docker_storage_driver")
}

func TestF23TwoDNSServers(t *testing.T) {
	for _, servers := range []string{"192.0.2.54,192.0.2.53", "192.0.2.54 , 192.0.2.53", "[192.0.2.54, 192.0.2.53]"} {
		parsed, _, err := spec.ParseClusterTemplate(fmt.Appendf(nil, "image_id: a\nexternal_network_id: b\ndns_nameserver: %s", servers))
		if err != nil {
			t.Fatal(err)
		}
		c, _, err := spec.New(parsed, spec.Request{Name: "web", MasterCount: 1})
		if err != nil {
			t.Fatal(err)
		}
		if got := c.DNSServers(); !cmp.Equal(got, []string{"192.0.2.54", "192.0.2.53"}) {
			t.Errorf("%s gives %q", servers, got)
		}
	}
}

func TestExamples(t *testing.T) {
	balancers := map[string]spec.Balancer{
		"ha": spec.Amphora, "single": spec.NoBalancer, "ovn": spec.OVN, "haproxy": spec.HAProxy, "own-network": spec.Amphora,
	}
	for name, balancer := range balancers {
		t.Run(name, func(t *testing.T) {
			parsed, warnings := parseFile(t, filepath.Join("../../examples", name+".yaml"))
			r := request()
			if balancer == spec.NoBalancer {
				r.MasterCount = 1
			}
			c, more, err := spec.New(parsed, r)
			if err != nil || len(warnings)+len(more) > 0 {
				t.Fatalf("error %v, warnings %q %q", err, warnings, more)
			}
			if c.Balancer() != balancer || c.APIFloatingIP() == c.OwnNetwork() {
				t.Errorf("balancer %s, API floating IP %t", c.Balancer(), c.APIFloatingIP())
			}
		})
	}
}
