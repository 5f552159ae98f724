package openstack

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/listeners"

	"github.com/stoker-k8s/stoker/driver"
	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/templates/hot"
	"github.com/stoker-k8s/stoker/templates/spec"
)

const octavia = "load-balancer"

// idleMilliseconds lets `kubectl exec` and `logs -f` stay quiet for hours. Octavia's default cuts them after 50 s.
const idleMilliseconds = int(4 * time.Hour / time.Millisecond)

// Finish raises the listeners' idle timeouts, for which Heat has no property.
func (b *Backend) Finish(ctx context.Context, r *driver.Record) ([]string, error) {
	if r.Spec.Balancer() != spec.Amphora {
		return nil, nil
	}
	outputs, err := b.heat.Outputs(ctx, stackOf(r))
	if err != nil {
		return nil, err
	}
	var warnings []string
	for _, id := range outputList(outputs[hot.OutputListeners]) {
		err := b.raiseIdleTimeouts(ctx, id)
		if err != nil {
			warnings = append(warnings, fmt.Sprintf("quiet connections will be cut early, because a listener's timeouts could not be raised: %v\n"+
				"  openstack loadbalancer listener set --timeout-client-data %d --timeout-member-data %[2]d %s", err, idleMilliseconds, id))
		}
	}
	return warnings, ctx.Err()
}

func (b *Backend) raiseIdleTimeouts(ctx context.Context, id string) error {
	client, err := b.session.Client(octavia)
	if err != nil {
		return err
	}
	listener, err := listeners.Get(ctx, client, id).Extract()
	if err != nil || min(listener.TimeoutClientData, listener.TimeoutMemberData) >= idleMilliseconds {
		return err
	}
	return listeners.Update(ctx, client, id, listeners.UpdateOpts{
		TimeoutClientData: new(max(listener.TimeoutClientData, idleMilliseconds)),
		TimeoutMemberData: new(max(listener.TimeoutMemberData, idleMilliseconds)),
	}).Err
}

// mendFailedListeners keeps Heat from replacing a listener whose update failed. It would make the new
// one first, and wait for the port until the stack times out. Since nobody knows which list such a
// listener holds, it gets c's directly.
func (b *Backend) mendFailedListeners(ctx context.Context, c *spec.Cluster, r *driver.Record) error {
	if c.Balancer() != spec.Amphora {
		return nil
	}
	client, err := b.session.Client(octavia)
	if err != nil {
		return err
	}
	resources, err := b.heat.Resources(ctx, stackOf(r), 0)
	if err != nil {
		return err
	}
	for _, resource := range resources {
		if resource.Type != "OS::Octavia::Listener" || !strings.HasSuffix(resource.Status, "_FAILED") || resource.PhysicalID == "" {
			continue
		}
		listener, err := listeners.Get(ctx, client, resource.PhysicalID).Extract()
		if gophercloud.ResponseCodeIs(err, http.StatusNotFound) { // The port is free for a replacement.
			continue
		}
		if err == nil {
			ranges := driver.AllowedCIDRs(c)
			if len(ranges) == 0 && listener.ProtocolPort == fragments.EtcdPort {
				ranges = []string{c.SubnetCIDR().String()}
			}
			err = listeners.Update(ctx, client, listener.ID, listeners.UpdateOpts{AllowedCIDRs: &ranges}).Err
		}
		if err == nil {
			err = b.heat.MarkHealthy(ctx, stackOf(r), resource.Name)
		}
		if err != nil {
			return fmt.Errorf("mend %s, whose last update failed: %w", resource.Name, err)
		}
	}
	return nil
}
