package openstack

import (
	"slices"
	"strings"
	"testing"

	"github.com/stoker-k8s/stoker/driver"
	"github.com/stoker-k8s/stoker/driver/openstack/heat"
	"github.com/stoker-k8s/stoker/templates/spec"
)

func TestTagsCarryTheSummaryWithinHeatsLimits(t *testing.T) {
	for _, keypair := range []string{"", "key", "Zoë's, key+1", strings.Repeat("é", 255)} {
		cluster := &spec.Cluster{
			UUID: "0b9f6a52-58f3-4a49-9f0c-3f6f4f1f7a11", Keypair: keypair,
			NodeGroups: []spec.NodeGroup{{Nodes: make([]spec.Node, 3)}, {Nodes: make([]spec.Node, 12)}},
		}
		tags := tagsOf(cluster)
		for _, tag := range tags {
			if len(tag) > 80 || strings.Contains(tag, ",") {
				t.Errorf("Heat refuses the tag %q", tag)
			}
		}
		slices.Reverse(tags) // Heat keeps no order.
		want := driver.Summary{UUID: cluster.UUID, Name: "web", Keypair: keypair, MasterCount: 3, NodeCount: 12, Status: driver.CreateComplete}
		if got := summaryOf(heat.Stack{Name: "web", Status: "CREATE_COMPLETE", Tags: tags}); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
