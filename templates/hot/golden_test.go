package hot_test

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stoker-k8s/stoker/internal/golden"
	"github.com/stoker-k8s/stoker/templates/hot"
	"github.com/stoker-k8s/stoker/templates/spec"
)

const office = "203.0.113.0/24"

func variants(t *testing.T) map[string]*spec.Cluster {
	small := []change{counts(1, 1), noFloatingIPs}

	grown := nextGeneration(newCluster(t, small...))
	grown.Workers().ImageID = "ubuntu-new"
	grown.Workers().Grow(1, 2)

	keysInStack := nextGeneration(newCluster(t, append(small, noBalancer)...))
	keysInStack.Cloud.KeysInStack = true

	return map[string]*spec.Cluster{
		"amphora": newCluster(t, allow(office)),
		"ovn":     newCluster(t, append(small, ovn, allow(office), labels("octavia_lb_healthcheck", "false"))...),
		"haproxy": newCluster(t, counts(3, 1), noFloatingIPs, haproxy, allow(office),
			labels("master_lb_floating_ip_enabled", "true", "master_lb_tls_termination", "true", "haproxy_stats_enabled", "true")),
		"single-master":       newCluster(t, counts(1, 0), noBalancer, labels("wait_for_nodes", "false")),
		"own-network":         lookedUp(newCluster(t, append(small, ownNetwork, labels("master_lb_floating_ip_enabled", "true"))...)),
		"own-network-offline": newCluster(t, append(small, ownNetwork, haproxy)...),
		"volumes": newCluster(t, append(small, noBalancer, volumes, containerVolumes,
			labels("availability_zone", "az1", "server_group_policies", "anti-affinity"))...),
		"second-generation": grown,
		"keys-in-stack":     keysInStack,
	}
}

func TestVariants(t *testing.T) {
	for name, c := range variants(t) {
		t.Run(name, func(t *testing.T) {
			stack := build(t, c)
			golden.Compare(t, filepath.Join("testdata", name, "cluster.yaml"), string(stack.Template))
			golden.Compare(t, filepath.Join("testdata", name, "kube_minions.yaml"), stack.Files["kube_minions.yaml"])
			golden.Compare(t, "testdata/environment.yaml", string(stack.Environment))
			mustLintClean(t, stack, stack.Parameters)
			if diff := cmp.Diff(stack, build(t, c)); diff != "" {
				t.Errorf("a second build differs:\n%s", diff)
			}
		})
	}
}

func TestStandaloneLB(t *testing.T) {
	for kind, parameters := range map[hot.LBKind]map[string]string{
		hot.API:  {"fixed_subnet": "private", "external_network": "public"},
		hot.Etcd: {"fixed_subnet": "private", "allowed_cidrs": office},
	} {
		stack, err := hot.StandaloneLB(kind)
		if err != nil {
			t.Fatal(err)
		}
		golden.Compare(t, "testdata/lb_"+string(kind)+".yaml", string(stack.Template))
		golden.Compare(t, "testdata/lb_"+string(kind)+".env.yaml", string(stack.Environment))
		mustLintClean(t, stack, parameters)
		if needs := read(t, stack.Template).waitsFor("pool"); !cmp.Equal(needs, map[string]bool{"loadbalancer": true}) {
			t.Errorf("the %s pool waits for %v; on a listener, it hangs the first change of the list", kind, needs)
		}
	}
	if _, err := hot.StandaloneLB("ingress"); err == nil {
		t.Error("an unknown kind was accepted")
	}
}
