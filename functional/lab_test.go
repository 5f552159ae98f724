//go:build functional

package functional

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
)

// These tests prove the lab itself, with a stack that stoker had no part in.

const labProbeStack = `
heat_template_version: queens
resources:
  network: {type: OS::Neutron::Net}
  subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: network}, cidr: 10.0.0.0/24}}
  address: {type: OS::Neutron::FloatingIP, properties: {floating_network: public}}
  handle: {type: OS::Heat::WaitConditionHandle}
  wait: {type: OS::Heat::WaitCondition, properties: {handle: {get_resource: handle}, timeout: 300}}
  server:
    type: OS::Nova::Server
    properties:
      image: ubuntu
      flavor: m1.tiny
      networks: [{subnet: {get_resource: subnet}}]
      user_data_format: RAW
      user_data:
        str_replace:
          params: {$name: {get_param: OS::stack_name}, $url: {get_attr: [handle, endpoint]}, $token: {get_attr: [handle, token]}}
          template: |
            #cloud-config
            write_files:
            - {path: /etc/stoker/values, content: "NODE_NAME=$name\nSIGNAL_URL=$url\nSIGNAL_TOKEN=$token\n"}
`

func TestLabStandInReportsTheChosenFailure(t *testing.T) {
	name := labtest.Name(t, "probe")
	heat := labtest.Cloud(t, lab.Member).Heat
	labtest.FailNodes(t, name, "join", "no route to host")
	body := map[string]any{"stack_name": name, "template": labProbeStack}
	_, err := heat.Post(t.Context(), heat.ServiceURL("stacks"), body, nil, &gophercloud.RequestOpts{}) //nolint:bodyclose // Post closes it
	labtest.Check(t, err)

	labtest.Eventually(t, 3*time.Minute, "the failure", func() error {
		stack := labtest.List[map[string]any](t, heat, "stacks?name="+name, "stacks")[0]
		if reason := fmt.Sprint(stack["stack_status_reason"]); !strings.Contains(reason, name+": step join: no route to host") {
			return fmt.Errorf("the stack says %q", reason)
		}
		return nil
	})

	footprint := labtest.Footprint(t, name)
	for _, kind := range []string{"stacks", "servers", "networks", "subnets", "ports", "floatingips", "users"} {
		if !slices.ContainsFunc(footprint, func(thing labtest.Thing) bool { return thing.Kind == kind }) {
			t.Errorf("the footprint has no %s: %v", kind, footprint)
		}
	}
	if slices.ContainsFunc(footprint, func(thing labtest.Thing) bool { return thing.Name == "public" }) {
		t.Errorf("the footprint takes in the shared network: %v", footprint)
	}
}
