package label

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestNodeLabelsNormalize(t *testing.T) {
	for _, test := range [][3]string{
		{"kubeapi_options", `--a 1  --b_c -v 2 --d="x y" --e="it's" --f=`, `--a=1 --b-c=true --v=2 --d='x y' --e='it'\''s' --f=`},
		{"kubeapi_options", "--gates=A=true,B=false,--v=2", "--gates=A=true,B=false --v=2"},
		{"kubelet_options", "--eviction-hard='memory.available<5%'", "--eviction-hard=memory.available<5%"},
		{"api_server_cert_sans", "API.Example.com., *.example.com,2001:DB8::1", "api.example.com,*.example.com,2001:db8::1"},
		{"ca_subject", "cn=web, O=Example Corp", "/O=Example Corp/CN=web"},
		{"ca_subject", "Example, Inc.", "/CN=Example, Inc."},
		{"pki_key_type", "rsa-2048", "RSA-2048"},
		{"cert_refresh_schedule", "Mon..Fri   03:00 utc", "mon..fri 03:00 UTC"},
		{"node_labels", "a, node.kubernetes.io/pool=b", "a=,node.kubernetes.io/pool=b"},
		{"node_taints", "a=b:noschedule,c:NoExecute", "a=b:NoSchedule,c:NoExecute"},
	} {
		for _, text := range test[1:] {
			if got, _, err := Normalize(Set{test[0]: text}); err != nil || got[test[0]] != test[2] {
				t.Errorf("%s=%s gave %q, %v", test[0], text, got[test[0]], err)
			}
		}
	}
}

func TestNodeLabelsRefuse(t *testing.T) {
	for _, test := range [][3]string{
		{"kubeapi_options", "event-ttl=1h", "not a flag"},
		{"kubeapi_options", "--a='b", "quote"},
		{"kubeapi_options", "--secure-port=443", "stoker sets --secure-port"},
		{"kubelet_options", "--a='b c'", "cannot pass"},
		{"kubeproxy_options", "--proxy-mod=ipvs", "proxy-mode"},
		{"kubeproxy_options", "--conntrack-min=many", "whole number"},
		{"api_server_cert_sans", "10.0.0.256", "neither"},
		{"ca_subject", "/O=Example", "needs a CN"},
		{"ca_subject", "/X=1/CN=web", "not a part"},
		{"cert_refresh_schedule", "0 3 * * *", "not a schedule"},
		{"cert_refresh_schedule", "25:00", "not a schedule"},
		{"cert_refresh_schedule", "2026-01-01", "not a schedule"},
		{"cert_refresh_schedule", "monmon", "not a schedule"},
		{"cert_refresh_schedule", "*-02-30", "hardly ever"},
		{"cfssl_url", "https://ca.example.com/$(id)", "plain path"},
		{"container_infra_prefix", "https://registry.example.com/", "without a scheme"},
		{"node_labels", "node-role.kubernetes.io/worker=", "may not give itself"},
		{"node_taints", "a=b", "not a taint"},
		{"oidc_issuer_url", "http://login.example.com", "https://"},
	} {
		if _, _, err := Normalize(Set{test[0]: test[1]}); err == nil || !strings.Contains(err.Error(), test[2]) {
			t.Errorf("%s=%s: want %q, got %v", test[0], test[1], test[2], err)
		}
	}
}

func TestCalendarKnowsItsLongestGap(t *testing.T) {
	const day = 24 * time.Hour
	for text, want := range map[string]time.Duration{
		"*:0/15": 15 * time.Minute, "daily": day, "01,23:00": 22 * time.Hour, "mon..fri 03:00": 3 * day, "weekly": 7 * day, "*-*-31": 61 * day,
	} {
		if got, err := parseCalendar(text); err != nil || got.LongestGap != want {
			t.Errorf("%s: %s, %v", text, got.LongestGap, err)
		}
	}
}

func TestCertLifetimeDefaultsFitEachOther(t *testing.T) {
	for _, test := range []struct {
		set                   Set
		validity, renewBefore time.Duration
	}{
		{nil, 8760 * time.Hour, 720 * time.Hour},
		{Set{"cert_validity": "6m"}, 6 * time.Minute, 2 * time.Minute},
		{Set{"ca_validity": "900h"}, 900 * time.Hour, 300 * time.Hour},
	} {
		if validity, renewBefore := CertLifetime(test.set); validity != test.validity || renewBefore != test.renewBefore {
			t.Errorf("%v: %s and %s", test.set, validity, renewBefore)
		}
	}
}

func TestKubeProxyFields(t *testing.T) {
	got := KubeProxyFields(Set{"kubeproxy_options": "--proxy-mode=IPVS --ipvs-strict-arp --ipvs-sync-period=90s --feature-gates=A=true"})
	want := map[string]any{"mode": "ipvs", "ipvs": map[string]any{"strictARP": true, "syncPeriod": "1m30s"}, "featureGates": map[string]bool{"A": true}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
