//go:build functional

package functional

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/listeners"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/pools"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
)

// magnumStyleParent uses a load balancer template as Magnum's cluster template does.
const magnumStyleParent = `
heat_template_version: queens
parameters:
  allowed_cidrs: {type: comma_delimited_list}
resources:
  network: {type: OS::Neutron::Net}
  subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: network}, cidr: 10.0.0.0/24}}
  router: {type: OS::Neutron::Router, properties: {external_gateway_info: {network: public}}}
  interface: {type: OS::Neutron::RouterInterface, properties: {router: {get_resource: router}, subnet: {get_resource: subnet}}}
  member:
    type: OS::Octavia::PoolMember
    properties: {pool: {get_attr: [lb, pool_id]}, address: 10.0.0.99, protocol_port: 80}
  lb:
    type: lb.yaml
    depends_on: interface
    properties:
      fixed_subnet: {get_resource: subnet}
      protocol: TCP
      port: 4321
      allowed_cidrs: {get_param: allowed_cidrs}
      octavia_provider: amphora
      octavia_lb_algorithm: ROUND_ROBIN
      octavia_lb_healthcheck: true
`

func TestStandaloneLBSurvivesEachChangeOfTheList(t *testing.T) {
	for kind, more := range map[string]string{"api": "      external_network: public\n", "etcd": ""} {
		t.Run(kind, func(t *testing.T) {
			name, cloud, dir := labtest.Name(t, "lb"), labtest.Cloud(t, lab.Member), t.TempDir()
			labtest.As(t, lab.Member).Must(t, "stack", "render", "lb-"+kind, "--output-dir", dir)
			files := map[string]string{}
			for key, suffix := range map[string]string{"lb.yaml": ".yaml", "env.yaml": ".env.yaml"} {
				text, err := os.ReadFile(filepath.Join(dir, "lb_"+kind+suffix))
				labtest.Check(t, err)
				files[key] = string(text)
			}

			var first string
			for _, list := range [][]string{nil, {"203.0.113.0/24"}, {"192.0.2.0/24", "198.51.100.0/24", "192.0.2.0/24"}, nil} {
				applyStack(t, cloud.Heat, name, map[string]any{
					"template": magnumStyleParent + more, "files": files, "environment_files": []string{"env.yaml"},
					"parameters": map[string]string{"allowed_cidrs": strings.Join(list, ",")},
				})
				all := labtest.List[pools.Pool](t, cloud.Octavia, "lbaas/pools", "pools")
				all = slices.DeleteFunc(all, func(p pools.Pool) bool { return !strings.HasPrefix(p.Name, name) })
				if len(all) != 1 || len(all[0].Listeners) != 1 || len(all[0].Members) != 1 || all[0].MonitorID == "" {
					t.Fatalf("with %v, want one pool with a listener, a member and a monitor: %+v", list, all)
				}
				pool := all[0]
				listener, err := listeners.Get(t.Context(), cloud.Octavia, pool.Listeners[0].ID).Extract()
				labtest.Check(t, err)
				slices.Sort(listener.AllowedCIDRs)
				if want := slices.Compact(slices.Sorted(slices.Values(list))); !slices.Equal(listener.AllowedCIDRs, want) {
					t.Errorf("Octavia allows %v, want %v", listener.AllowedCIDRs, want)
				}
				ids := fmt.Sprint(pool.Loadbalancers[0].ID, " ", pool.ID, " ", pool.MonitorID, " ", pool.Members[0].ID)
				if first == "" {
					first = ids
				} else if ids != first {
					t.Errorf("with %v, the load balancer, pool, monitor and member are %s; they were %s", list, ids, first)
				}
			}
		})
	}
}

// applyStack creates or updates a stack through Heat alone, and returns its URL once it is complete.
func applyStack(t *testing.T, heat *gophercloud.ServiceClient, name string, body map[string]any) string {
	t.Helper()
	find := func() []map[string]any { return labtest.List[map[string]any](t, heat, "stacks?name="+name, "stacks") }
	url := func() string { return heat.ServiceURL("stacks", name, fmt.Sprint(find()[0]["id"])) }
	var err error
	if len(find()) == 0 {
		body["stack_name"] = name
		_, err = heat.Post(t.Context(), heat.ServiceURL("stacks"), body, nil, nil) //nolint:bodyclose // Post closes it
	} else {
		_, err = heat.Put(t.Context(), url(), body, nil, nil) //nolint:bodyclose // Put closes it
	}
	labtest.Check(t, err)
	labtest.Eventually(t, 6*time.Minute, "stack "+name, func() error {
		stack := find()[0]
		switch status := fmt.Sprint(stack["stack_status"]); {
		case strings.HasSuffix(status, "_FAILED"):
			t.Fatalf("%s: %v", status, stack["stack_status_reason"])
		case !strings.HasSuffix(status, "_COMPLETE"):
			return fmt.Errorf("it is %s", status)
		}
		return nil
	})
	return url()
}
