//go:build functional

package functional

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/listeners"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/pools"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/security/groups"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/networks"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/subnets"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
)

const (
	clusterSubnet = "10.0.0.0/24"
	officeRange   = "203.0.113.0/24"
	branchRange   = "198.51.100.0/24"
	everyone      = "0.0.0.0/0"
)

type clusterFields struct {
	Status       string
	StatusReason string   `json:"status_reason"`
	UUID         string   `json:"uuid"`
	APIAddress   string   `json:"api_address"`
	Nodes        []string `json:"node_addresses"`
	Masters      []string `json:"master_addresses"`
	Labels       map[string]string
}

func showCluster(t *testing.T, user *labtest.User, name string) (fields clusterFields) {
	t.Helper()
	user.JSON(t, &fields, "cluster", "show", name, "--no-health")
	return fields
}

func createArgs(name, template string, flags ...string) []string {
	return append([]string{"cluster", "create", name, "--cluster-template", template}, flags...)
}

// smallTemplate is one master without a load balancer, on a network of the test's. It costs the lab a fraction of a full cluster.
func smallTemplate(t *testing.T, changes map[string]any) string {
	t.Helper()
	neutron, name := labtest.Cloud(t, lab.Member).Neutron, labtest.Name(t, "own")
	network, err := networks.Create(t.Context(), neutron, networks.CreateOpts{Name: name}).Extract()
	labtest.Check(t, err)
	t.Cleanup(func() { networks.Delete(afterTest(t), neutron, network.ID) })
	labtest.Check(t, subnets.Create(t.Context(), neutron, subnets.CreateOpts{Name: name, NetworkID: network.ID, CIDR: clusterSubnet, IPVersion: 4}).Err)
	fields := map[string]any{"fixed_network": name, "fixed_subnet": name, "master_lb_enabled": false}
	for field, value := range changes {
		fields[field] = value
	}
	return labtest.Template(t, fields)
}

func afterTest(t *testing.T) context.Context { return context.WithoutCancel(t.Context()) }

func clusterListener(t *testing.T, cluster, kind string) listeners.Listener {
	t.Helper()
	found := labtest.List[listeners.Listener](t, labtest.Cloud(t, lab.Member).Octavia, "lbaas/listeners?name="+cluster+"-"+kind, "listeners")
	if len(found) != 1 {
		t.Fatalf("Octavia has %d %s listeners for %s, want 1", len(found), kind, cluster)
	}
	return found[0]
}

func clusterPool(t *testing.T, cluster, kind string) *pools.Pool {
	t.Helper()
	pool, err := pools.Get(t.Context(), labtest.Cloud(t, lab.Member).Octavia, clusterListener(t, cluster, kind).DefaultPoolID).Extract()
	labtest.Check(t, err)
	return pool
}

// checkListenersAdmit takes no ranges for an open API. etcd then still admits only the subnet.
func checkListenersAdmit(t *testing.T, cluster string, want ...string) {
	t.Helper()
	checkSameItems(t, "the API listener's allowed_cidrs", clusterListener(t, cluster, "api").AllowedCIDRs, want)
	if len(want) == 0 {
		want = []string{clusterSubnet}
	}
	checkSameItems(t, "the etcd listener's allowed_cidrs", clusterListener(t, cluster, "etcd").AllowedCIDRs, want)
}

// checkPortOpenTo compares the ranges from which any of the cluster's security groups admits a TCP port.
func checkPortOpenTo(t *testing.T, cluster string, port int, want ...string) {
	t.Helper()
	var ranges []string
	seen := 0
	for _, group := range labtest.List[groups.SecGroup](t, labtest.Cloud(t, lab.Member).Neutron, "security-groups", "security_groups") {
		if !strings.HasPrefix(group.Name, cluster) {
			continue
		}
		seen++
		for _, rule := range group.Rules {
			covers := slices.Contains([]string{"", "tcp", "6"}, rule.Protocol) && (rule.PortRangeMax == 0 || (rule.PortRangeMin <= port && port <= rule.PortRangeMax))
			switch {
			case rule.Direction != "ingress" || !covers || rule.RemoteGroupID != "":
			case rule.RemoteIPPrefix == "":
				ranges = append(ranges, everyone)
			default:
				ranges = append(ranges, rule.RemoteIPPrefix)
			}
		}
	}
	if seen == 0 {
		t.Fatalf("Neutron has no security group of %s", cluster)
	}
	checkSameItems(t, fmt.Sprintf("ranges that reach port %d", port), ranges, want)
}

func checkSameItems(t *testing.T, what string, got, want []string) {
	t.Helper()
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// serverIDs gives "name id" for each of a cluster's servers.
func serverIDs(t *testing.T, cluster string) (ids []string) {
	t.Helper()
	for _, server := range labtest.Servers(t, cluster) {
		ids = append(ids, server.Name+" "+server.ID)
	}
	slices.Sort(ids)
	return ids
}

// lastingIDs are the ids that no change of the allow-list may touch.
func lastingIDs(t *testing.T, cluster string) []string {
	t.Helper()
	ids := serverIDs(t, cluster)
	for _, kind := range []string{"api", "etcd"} {
		pool := clusterPool(t, cluster, kind)
		ids = append(ids, clusterListener(t, cluster, kind).ID, pool.ID, pool.MonitorID)
		for _, member := range pool.Members {
			ids = append(ids, member.ID)
		}
	}
	return ids
}

// deleteCluster deletes it and checks that no service has anything of it left.
func deleteCluster(t *testing.T, user *labtest.User, name string, flags ...string) {
	t.Helper()
	before := labtest.Footprint(t, name)
	user.Must(t, append([]string{"cluster", "delete", name, "--wait"}, flags...)...)
	labtest.NothingLeft(t, name, before...)
}
