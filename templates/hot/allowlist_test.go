package hot_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// sources returns the ranges and groups from which any rule of the stack admits TCP to a port.
func (d document) sources(port int) []string {
	var found []string
	check := func(group string, rule map[string]any) {
		first, limited := rule["port_range_min"].(int)
		if protocol := rule["protocol"]; protocol != nil && protocol != "tcp" || limited && (port < first || port > rule["port_range_max"].(int)) {
			return
		}
		if rule["remote_mode"] == "remote_group_id" {
			found = append(found, strings.TrimSuffix(group, "_security_group"))
		} else {
			found = append(found, text(rule["remote_ip_prefix"]))
		}
	}
	for _, name := range d.named("OS::Neutron::SecurityGroup") {
		for _, rule := range d.Resources[name].Properties["rules"].([]any) {
			check(name, rule.(map[string]any))
		}
	}
	for _, name := range d.named("OS::Neutron::SecurityGroupRule") {
		check(name, d.Resources[name].Properties)
	}
	slices.Sort(found)
	return found
}

func TestF1TheListHoldsOnEveryPath(t *testing.T) {
	const subnet, all = "10.0.0.0/24", "0.0.0.0/0"
	tls := labels("master_lb_tls_termination", "true")
	for _, test := range []struct {
		name    string
		changes []change
		want    map[int][]string
	}{
		{"amphora", []change{allow(office)}, map[int][]string{6443: {subnet, "cluster"}, 2379: {subnet}}},
		{"amphora, open", nil, map[int][]string{6443: {subnet, "cluster"}, 2379: {subnet}}},
		{"ovn", []change{ovn, allow(office)}, map[int][]string{6443: {subnet, office, "cluster"}, 2379: {subnet, office}}},
		{"ovn, open", []change{ovn}, map[int][]string{6443: {all, subnet, "cluster"}, 2379: {subnet}}},
		{"no balancer", []change{noBalancer, allow(office)}, map[int][]string{6443: {subnet, office, "cluster"}, 2379: {subnet, office}}},
		{"no balancer, open", []change{noBalancer}, map[int][]string{6443: {all, subnet, "cluster"}, 2379: {subnet}}},
		{"haproxy", []change{haproxy, tls, allow(office)}, map[int][]string{
			8443: {subnet, office, "cluster"}, 443: {subnet, office, "cluster"}, 6443: {subnet, "cluster"}, 2379: {subnet, office},
		}},
		{"haproxy, open", []change{haproxy}, map[int][]string{
			8443: {all, subnet, "cluster"}, 443: {"cluster"}, 6443: {subnet, "cluster"}, 2379: {subnet},
		}},
		{"the subnet in the list gets one rule", []change{ovn, allow(subnet)}, map[int][]string{6443: {subnet, "cluster"}, 2379: {subnet}}},
	} {
		t.Run(test.name, func(t *testing.T) {
			d := read(t, build(t, newCluster(t, test.changes...)).Template)
			test.want[2380] = []string{"masters"}
			for port, want := range test.want {
				if got := d.sources(port); !slices.Equal(got, want) {
					t.Errorf("port %d admits %v, want %v", port, got, want)
				}
			}
		})
	}
}

func TestF2NodesAreNotLockedOut(t *testing.T) {
	d := read(t, build(t, newCluster(t, allow(office), labels("fixed_subnet_cidr", "172.16.4.0/22"))).Template)
	const listed = "map[list_concat_unique:[map[get_param:master_lb_allowed_cidrs] [172.16.4.0/22]]]"
	for name, whenEmpty := range map[string]string{"api_listener": "[]", "etcd_listener": "[172.16.4.0/22]"} {
		want := "map[if:[allowed_cidrs_enabled " + listed + " " + whenEmpty + "]]"
		if got := text(d.Resources[name].Properties["allowed_cidrs"]); got != want {
			t.Errorf("%s allows %s, want %s", name, got, want)
		}
	}
	for _, name := range []string{"master_1", "kube_minions"} {
		if got := d.values(name)["@@API_ADDRESS@@"]; got != "172.16.4.2" || got != d.Resources["api_loadbalancer"].Properties["vip_address"] {
			t.Errorf("%s calls the API at %v, want the private VIP", name, got)
		}
	}
}

func TestF3AnEmptyListIsSent(t *testing.T) {
	closed, open := build(t, newCluster(t, allow(office+", 198.51.100.7"))), build(t, newCluster(t))
	if got := closed.Parameters["master_lb_allowed_cidrs"]; got != "198.51.100.7/32,"+office {
		t.Errorf("the list is sent as %q", got)
	}
	if got, sent := open.Parameters["master_lb_allowed_cidrs"]; !sent || got != "" {
		t.Errorf("the empty list: got %q, sent: %t", got, sent)
	}
	if diff := cmp.Diff(string(closed.Template), string(open.Template)); diff != "" {
		t.Errorf("behind amphorae, the list changes more than a parameter:\n%s", diff)
	}
}

func TestF4OVN(t *testing.T) {
	d := read(t, build(t, newCluster(t, ovn, allow(office))).Template)
	for _, lb := range []string{"api", "etcd"} {
		if got := d.Resources[lb+"_pool"].Properties["lb_algorithm"]; got != "SOURCE_IP_PORT" {
			t.Errorf("the %s pool uses %v", lb, got)
		}
		if listener := d.Resources[lb+"_listener"].Properties; listener == nil || listener["allowed_cidrs"] != nil {
			t.Errorf("the %s listener is %v", lb, listener)
		}
	}
}

func TestAddingARangeLeavesAllElse(t *testing.T) {
	before := read(t, build(t, nextGeneration(newCluster(t, ovn, allow(office)))).Template).Resources
	after := read(t, build(t, nextGeneration(newCluster(t, ovn, allow("198.51.100.0/24,"+office)))).Template).Resources
	delete(after, "allow_6443_from_198_51_100_0_24")
	delete(after, "allow_2379_from_198_51_100_0_24")
	if diff := cmp.Diff(before, after); diff != "" {
		t.Error(diff)
	}
}
