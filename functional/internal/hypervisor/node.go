//go:build linux

package hypervisor

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"reflect"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/machine"
	"github.com/stoker-k8s/stoker/functional/internal/vnet"
)

// node is a server that is switched on.
type node struct {
	machine   machine.Machine
	port      vnet.Port
	policy    vnet.Policy
	published map[uint16]io.Closer
	attached  map[string]bool
	// booted and broken tell a node that ended by itself, which is started again, from one that never can be.
	booted, broken bool
}

func (n *node) sync(ctx context.Context, h *hypervisor, server lab.Server, policy vnet.Policy) error {
	if n.broken {
		return nil
	}
	start := !n.booted || !n.machine.Running()
	if start {
		if err := errors.Join(n.powerOff(), n.port.Plug()); err != nil {
			return err
		}
	}
	if start || !reflect.DeepEqual(policy, n.policy) {
		if err := n.port.Filter(policy); err != nil {
			return err
		}
		n.policy = policy
	}
	if err := keepOpen(n.published, publishedPorts(), n.port.Publish); err != nil {
		return err
	}
	if start {
		instance := machine.Instance{ID: server.ID, Hostname: server.Hostname, Distro: h.distros[server.ImageID()], UserData: server.UserData}
		if err := n.machine.Boot(instance, n.port); err != nil {
			n.broken = true
			return err
		}
		n.booted = true
		slog.Info("booted", "server", server.Name, "node", n.machine, "address", n.port.Address)
	}
	return n.attachVolumes(ctx, h.cloud, server)
}

func (n *node) attachVolumes(ctx context.Context, cloud *lab.Cloud, server lab.Server) error {
	for _, volume := range server.Volumes {
		if n.attached[volume.ID] {
			continue
		}
		var body struct{ Volume struct{ Size int } }
		if _, err := cloud.Cinder.Get(ctx, cloud.Cinder.ServiceURL("volumes", volume.ID), &body, nil); err != nil {
			return err
		}
		if err := n.machine.Attach(ctx, volume.ID, body.Volume.Size); err != nil {
			return err
		}
		n.attached[volume.ID] = true
	}
	return nil
}

// powerOff also takes the port away, or its namespace would go on answering for the node's addresses.
func (n *node) powerOff() error {
	err := keepOpen(n.published, nil, nil)
	n.published, n.attached = map[uint16]io.Closer{}, map[string]bool{}
	return errors.Join(err, n.port.Unplug(), n.machine.PowerOff())
}
