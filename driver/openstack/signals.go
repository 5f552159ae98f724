package openstack

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/stoker-k8s/stoker/driver"
	"github.com/stoker-k8s/stoker/driver/openstack/heat"
	"github.com/stoker-k8s/stoker/driver/poll"
	"github.com/stoker-k8s/stoker/templates/hot"
	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// Failure names the innermost failed resource. If that is a wait that timed out, it names the silent nodes too.
func (b *Backend) Failure(ctx context.Context, r *driver.Record) error {
	err := b.heat.Failure(ctx, stackOf(r))
	var failure *poll.Failure
	if !errors.As(err, &failure) || r.Status.Deleting() || !waitTimedOut(failure) {
		return err
	}
	silent, err := b.Unfinished(ctx, r)
	if err != nil {
		return err
	}
	if len(silent) > 0 {
		failure.Reason += fmt.Sprintf("\nno word from %s; `openstack console log show %s` shows how far it got. "+
			"If nodes cannot reach Heat on this cloud, set the label %s=false", strings.Join(silent, ", "), silent[0], label.WaitForNodes.Name)
	}
	return failure
}

// waitTimedOut knows Heat's words for a wait condition's timeout, "1 of 3 received", and for the stack's.
func waitTimedOut(f *poll.Failure) bool {
	return strings.Contains(f.Resource+f.Reason, "_wait_") &&
		(strings.Contains(f.Reason, " received") || strings.Contains(strings.ToLower(f.Reason), "timed out"))
}

// Unfinished names the booting nodes whose server is not built or, where nodes report, that have not reported success.
func (b *Backend) Unfinished(ctx context.Context, r *driver.Record) ([]string, error) {
	resources, err := b.heat.Resources(ctx, stackOf(r), 1)
	if err != nil {
		return nil, err
	}
	built := map[string]bool{}
	for _, resource := range resources {
		built[resource.Path] = resource.PhysicalID != "" && strings.HasSuffix(resource.Status, "_COMPLETE")
	}
	c := r.Spec
	var names []string
	for i := range c.NodeGroups {
		group := &c.NodeGroups[i]
		joined, err := b.joined(ctx, r, group.Role)
		if err != nil {
			return nil, err
		}
		for _, node := range group.Nodes {
			name := c.NodeName(group, node)
			up := built[path.Join(hot.ServerResource(group.Role, node))] && (joined[name] || !label.WaitForNodes.Get(c.Labels))
			if c.Booting(node) && !up {
				names = append(names, name)
			}
		}
	}
	return names, nil
}

// joined returns the nodes of a role that have reported success to the latest operation.
func (b *Backend) joined(ctx context.Context, r *driver.Record, role spec.Role) (map[string]bool, error) {
	signals, err := b.heat.ResourceMetadata(ctx, stackOf(r), hot.HandleName(role, r.Spec.Operation.Generation))
	if err != nil && !errors.Is(err, heat.ErrNotFound) {
		return nil, err
	}
	joined := map[string]bool{}
	for node, signal := range signals {
		fields, _ := signal.(map[string]any)
		joined[node] = fields["status"] == "SUCCESS"
	}
	return joined, nil
}

// endAbandonedWaits fails the wait conditions that outlive a failed operation.
// Heat would hold up the next update until they time out.
func (b *Backend) endAbandonedWaits(ctx context.Context, r *driver.Record) error {
	if !r.Status.Failed() {
		return nil
	}
	for _, role := range []spec.Role{spec.Master, spec.Worker} {
		generation := r.Spec.Operation.Generation
		wait, err := b.heat.Resource(ctx, stackOf(r), hot.WaitName(role, generation))
		if err == nil && wait.Status == "CREATE_IN_PROGRESS" {
			signal := map[string]string{"id": "stoker", "status": "FAILURE", "reason": "given up for the next change"}
			err = b.heat.Signal(ctx, stackOf(r), hot.HandleName(role, generation), signal)
		}
		if err != nil && !errors.Is(err, heat.ErrNotFound) {
			return err
		}
	}
	return nil
}
