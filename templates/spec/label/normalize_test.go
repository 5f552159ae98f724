package label

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestNormalize(t *testing.T) {
	got, warnings, err := Normalize(Set{
		" API_Master_LB_Allowed_CIDRs ": " 203.0.113.0/24 , 198.51.100.7\n9.0.0.0/8,203.0.113.0/24,", //nolint:gocritic // Typed so on purpose.
		"master_lb_allowed_cidrs":       "",
		"octavia_lb_healthcheck":        "No",
		"octavia_lb_algorithm":          "least_connections",
		"kube_tag":                      "1.31.2\r",
		"dns_cluster_domain":            "K8s.Example.COM.",
		"etcd_blockdevice_size":         "010",
		"etcd_volume_size":              "10",
		"availability_zone":             "",
	})
	want := Set{
		"master_lb_allowed_cidrs": "9.0.0.0/8,198.51.100.7/32,203.0.113.0/24",
		"octavia_lb_healthcheck":  "false",
		"octavia_lb_algorithm":    "LEAST_CONNECTIONS",
		"kube_tag":                "v1.31.2",
		"dns_cluster_domain":      "k8s.example.com",
		"etcd_volume_size":        "10",
		"availability_zone":       "",
	}
	if diff := cmp.Diff(want, got); err != nil || len(warnings) > 0 || diff != "" {
		t.Errorf("error %v, warnings %q, (-want +got):\n%s", err, warnings, diff)
	}
}

func TestNormalizeRefuses(t *testing.T) {
	const list = "master_lb_allowed_cidrs"
	var many []string
	for i := range MaxCIDRs + 1 {
		many = append(many, fmt.Sprintf("192.0.2.%d", i))
	}
	for _, test := range []struct {
		set  Set
		want string
	}{
		{Set{list: "203.0.113.0/33"}, `"203.0.113.0/33" is not an address range`},
		{Set{list: "203.0.113.010/32"}, "is not an address range"},
		{Set{list: "203.0.113.7/24"}, "host bits set; write 203.0.113.0/24 for the network or 203.0.113.7/32"},
		{Set{list: "2001:db8::/32"}, `"2001:db8::/32" is IPv6`},
		{Set{list: "::ffff:192.0.2.1"}, "is IPv6"},
		{Set{list: ","}, "holds no item"},
		{Set{list: strings.Join(many, ",")}, "101 ranges are over the limit of 100"},
		{Set{list: "192.0.2.0/24", "api_" + list: "203.0.113.0/24"}, "same label with different values"},
		{Set{"availability_zone": "az1 " + list + "=192.0.2.0/24"}, "separate labels with commas"},
		{Set{"availability_zone": "a\nb"}, "control character"},
		{Set{"team": "\x1b[2J"}, "control character"},
		{Set{"a b": "1"}, "label name"},
		{Set{"kube_tag": "v1.30.9"}, "needs v1.31 or later"},
		{Set{"kube_tag": "1.31"}, "three numbers"},
		{Set{"kube_tga": "v1.31.2"}, `did you mean "kube_tag"?`},
		{Set{"wait_for_nodes": "maybe"}, "neither true nor false"},
		{Set{"boot_volume_size": "-1"}, "from 0 to 65536"},
		{Set{"octavia_provider": "amfora"}, `did you mean "amphora"?`},
		{Set{"dns_cluster_domain": "a..b"}, "not a DNS name"},
		{Set{"server_group_policies": "affinity,anti-affinity"}, "one policy"},
		{Set{"team": strings.Repeat("x", maxSetBytes)}, "over the limit"},
	} {
		if _, _, err := Normalize(test.set); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("Normalize(%.80v): got %v, want %q", test.set, err, test.want)
		}
	}
}

func TestNormalizeReportsEveryProblem(t *testing.T) {
	_, _, err := Normalize(Set{"master_lb_allowed_cidrs": "a,b", "kube_tag": "c"})
	if err == nil || strings.Count("\n"+err.Error(), "\nlabel ") != 3 {
		t.Errorf("want three problems, each under its label; got %v", err)
	}
}

func TestAMisspeltAllowListIsAnError(t *testing.T) {
	names := []string{
		"master-lb-allowed-cidrs", "allowed_cidrs", "lb_allowed_cidr", "api_allowed_ips", "api_server_whitelist",
		"master_allowlist", "master_lb_cidrs", "master_authorized_networks", "load_balancer_source_ranges",
	}
	right := MasterLBAllowedCIDRs.Name
	for i := range right {
		names = append(names, right[:i]+right[i+1:], right[:i]+"x"+right[i:])
	}
	for _, name := range names {
		if _, _, err := Normalize(Set{name: "192.0.2.0/24"}); err == nil || !strings.Contains(err.Error(), right+`"?`) {
			t.Errorf("%s: got %v, want the suggestion", name, err)
		}
	}
}

func TestLabelsWithoutEffectWarn(t *testing.T) {
	set := Set{"team": "web", "heapster_enabled": "true", "auto_healing_enabled": "True", "auto_scaling_enabled": "False"}
	got, warnings, err := Normalize(set)
	want := []string{
		"label heapster_enabled is obsolete and has no effect. Replaced by metrics_server_enabled.",
		"label team is unknown and has no effect",
		"stoker does not act on these labels yet, so they have no effect: auto_healing_enabled, auto_scaling_enabled",
	}
	if diff := cmp.Diff(want, warnings); err != nil || diff != "" || !cmp.Equal(set, got) {
		t.Errorf("got %v, %v; warnings (-want +got):\n%s", got, err, diff)
	}
}

func TestSecretsAreNeitherKeptNorPrinted(t *testing.T) {
	for _, name := range []string{"grafana_admin_passwd", "Grafana_Admin_Passwd", "grafana_admin_password", "registry_token"} {
		got, warnings, err := Normalize(Set{name: "hunter2\x01"})
		if all := fmt.Sprint(got, warnings, err); strings.Contains(all, "hunter2") || len(got) > 0 || (err == nil && len(warnings) == 0) {
			t.Errorf("%s: %s", name, all)
		}
	}
}

func TestDuration(t *testing.T) {
	kind := Duration(time.Minute, 2000*time.Hour)
	for text, want := range map[string]string{"1000h": "1000h", "100 H": "100h", "30d": "720h", "90m": "1h30m", "70s": "1m10s", "10m": "10m"} {
		if d, err := kind.Parse(text); err != nil || kind.Format(d) != want {
			t.Errorf("%q: got %s, %v; want %s", text, kind.Format(d), err, want)
		}
	}
	for _, text := range []string{"100", "1s", "-5h", "90d", "999999999999d"} {
		if d, err := kind.Parse(text); err == nil {
			t.Errorf("%q is taken as %s", text, d)
		}
	}
}

func TestURL(t *testing.T) {
	if _, err := URL("https").Parse("https://example.com:8443/a"); err != nil {
		t.Error(err)
	}
	for _, text := range []string{"http://example.com", "example.com", "https://", "https://u:hunter2@example.com", "https://u:hunter2%@x"} {
		if _, err := URL("https").Parse(text); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
