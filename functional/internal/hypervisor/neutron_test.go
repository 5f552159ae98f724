//go:build linux

package hypervisor

import (
	"encoding/json"
	"net/netip"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/stoker-k8s/stoker/functional/internal/vnet"
)

func TestPolicyFollowsNeutron(t *testing.T) {
	const ports = `[
		{"device_id": "master", "port_security_enabled": true, "security_groups": ["masters"],
		 "fixed_ips": [{"ip_address": "10.0.0.5"}, {"ip_address": "2001:db8::5"}], "allowed_address_pairs": [{"ip_address": "10.0.0.9"}]},
		{"device_id": "worker", "port_security_enabled": true, "security_groups": ["workers"], "fixed_ips": [{"ip_address": "10.0.0.6"}]},
		{"device_id": "open", "port_security_enabled": false, "fixed_ips": [{"ip_address": "10.0.0.7"}]}]`
	const rules = `[
		{"security_group_id": "masters", "direction": "egress", "protocol": null},
		{"security_group_id": "masters", "direction": "ingress", "protocol": "112", "remote_group_id": "masters"},
		{"security_group_id": "masters", "direction": "ingress", "protocol": "udp", "remote_group_id": "empty"},
		{"security_group_id": "masters", "direction": "ingress", "protocol": "tcp", "port_range_min": 1, "port_range_max": 2, "remote_ip_prefix": "203.0.113.0/24"},
		{"security_group_id": "workers", "direction": "ingress", "protocol": "tcp"}]`
	var n network
	for text, into := range map[string]any{ports: &n.ports, rules: &n.rules} {
		if err := json.Unmarshal([]byte(text), into); err != nil {
			t.Fatal(err)
		}
	}

	master := []netip.Prefix{netip.MustParsePrefix("10.0.0.5/32"), netip.MustParsePrefix("10.0.0.9/32")}
	for server, want := range map[string]vnet.Policy{
		"open": {},
		"master": {Sources: master, Rules: []vnet.Rule{
			{Egress: true, Remote: vnet.Anywhere},
			{Protocol: "112", Remote: master},
			{Protocol: "udp"},
			{Protocol: "tcp", FirstPort: 1, LastPort: 2, Remote: []netip.Prefix{netip.MustParsePrefix("203.0.113.0/24")}},
		}},
	} {
		got, found := n.policy(server)
		if diff := cmp.Diff(want, got, cmpopts.EquateComparable(netip.Prefix{})); !found || diff != "" {
			t.Errorf("%s: found %t, difference %s", server, found, diff)
		}
	}
	if _, found := n.policy("deleted"); found {
		t.Error("a server without a port has a policy, and so would boot unfiltered")
	}
}
