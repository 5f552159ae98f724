package session

import (
	"errors"
	"strings"
	"testing"

	"github.com/stoker-k8s/stoker/driver/openstack/internal/cloudtest"
)

func TestClientChoosesTheEndpoint(t *testing.T) {
	catalog := []string{
		"orchestration one public /heat/v1/p", "orchestration one internal /inside/v1/p",
		"network one public /net1", "network two public /net2/v2.0/",
		"load-balancer one public /lb/v2.0", "image one public /image", "key-manager one public /keys/v1",
		"compute one public /nova", "volumev3 one public /cinder/v3/p", "container-infra one public /magnum/v1",
	}
	for _, test := range []struct{ service, env, want string }{
		{"orchestration", "", "/heat/v1/p/"},
		{"orchestration", "OS_INTERFACE=internal", "/inside/v1/p/"},
		{"orchestration", "OS_ENDPOINT_TYPE=internalURL", "/inside/v1/p/"},
		{"orchestration", "OS_ORCHESTRATION_ENDPOINT_OVERRIDE=@URL/own/v1/%(project_id)s", "/own/v1/project-id/"},
		{"orchestration", "OS_ORCHESTRATION_ENDPOINT_OVERRIDE=@URL/own", "/own/v1/project-id/"},
		{"network", "OS_REGION_NAME=one", "/net1/v2.0/"},
		{"network", "OS_REGION_NAME=one OS_NETWORK_REGION_NAME=two", "/net2/v2.0/"},
		{"load-balancer", "", "/lb/v2/"},
		{"image", "", "/image/v2/"},
		{"key-manager", "", "/keys/v1/"},
		{"compute", "", "/nova/v2.1/"},
		{"block-storage", "", "/cinder/v3/p/"},
		{"container-infra", "", "/magnum/v1/"},
		{"identity", "", "/v3/"},
		{"network", "", "the OS_ variables: network is offered in several regions (one, two); set OS_REGION_NAME"},
		{"image", "OS_REGION_NAME=two", `the cloud's catalog has no endpoint for image in region "two" with interface "public"; it has one/public`},
		{"dns", "", `the cloud's catalog has no endpoint for dns in any region with interface "public"`},
	} {
		t.Run(test.service, func(t *testing.T) {
			cloud := cloudtest.Start(t)
			cloud.Catalog = catalog
			setUp(t, cloud, nil, test.env)
			client, err := open(t).Client(test.service)
			var got string
			if err != nil {
				got = err.Error()
			} else {
				got = strings.TrimPrefix(client.ResourceBase, cloud.URL)
			}
			if got != test.want || errors.Is(err, ErrNoService) != strings.Contains(test.want, "no endpoint") {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestNodesGetThePublicEndpointAndHeatsRegion(t *testing.T) {
	cloud := cloudtest.Start(t)
	cloud.Catalog = []string{"orchestration one internal /heat", "key-manager one internal /inside", "key-manager one public /outside"}
	t.Setenv("OS_INTERFACE", "internal")
	s := open(t)
	if url, err := s.PublicURL("key-manager"); url != cloud.URL+"/outside/" || s.Region() != "one" {
		t.Errorf("got %q, %v in region %q", url, err, s.Region())
	}
}
