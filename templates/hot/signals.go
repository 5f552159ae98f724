package hot

import (
	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/heatgen"
	"github.com/stoker-k8s/stoker/heatgen/resource/heat"
	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// maxWaitSeconds is the longest timeout that Heat allows a wait condition.
const maxWaitSeconds = 12 * 60 * 60

func (b *builder) bootingCount(g *spec.NodeGroup) int {
	count := 0
	for _, n := range g.Nodes {
		if b.c.Booting(n) {
			count++
		}
	}
	return count
}

// addHandle makes a new handle for each generation, since a handle remembers old failures and mints its token once.
func (b *builder) addHandle(g *spec.NodeGroup) heatgen.Ref[heat.WaitConditionHandle] {
	return heatgen.Add(b.t, HandleName(g.Role, b.c.Operation.Generation), heat.WaitConditionHandle{
		SignalTransport: heatgen.Str("TOKEN_SIGNAL"),
	})
}

func (b *builder) waitsForNodes() bool { return label.WaitForNodes.Get(b.c.Labels) }

// addWait makes the stack wait for the group's booting nodes, if the cluster does that.
// The wait does not depend on the servers, so one node's failure shows while others are still being built.
func (b *builder) addWait(g *spec.NodeGroup, handle heatgen.Ref[heat.WaitConditionHandle]) values {
	if !b.waitsForNodes() {
		return nil
	}
	heatgen.Add(b.t, WaitName(g.Role, b.c.Operation.Generation), heat.WaitCondition{
		Handle:  handle,
		Count:   heatgen.Int(b.bootingCount(g)),
		Timeout: heatgen.Int(min(b.c.TimeoutMinutes*60, maxWaitSeconds)),
	})
	return values{fragments.SignalURL: handle.Attr("endpoint"), fragments.SignalToken: handle.Attr("token")}
}
