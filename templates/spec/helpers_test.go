package spec_test

import (
	"strings"
	"testing"

	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

const allowList = "master_lb_allowed_cidrs"

// template returns a template with a load balancer and the given labels.
func template(labels label.Set) spec.ClusterTemplate {
	t := spec.DefaultClusterTemplate()
	t.Name, t.ImageID, t.ExternalNetworkID, t.MasterLBEnabled, t.Labels = "ha", "ubuntu", "public", true, labels
	return t
}

func request() spec.Request { return spec.Request{Name: "web", MasterCount: 3, NodeCount: 2} }

func cluster(t *testing.T, labels label.Set) *spec.Cluster {
	t.Helper()
	c, _, err := spec.New(template(labels), request())
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want %q", parts)
	}
	wantMessages(t, []string{err.Error()}, parts...)
}

func wantMessages(t *testing.T, messages []string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(messages, "\n"), part) {
			t.Errorf("%q lacks %q", messages, part)
		}
	}
}
