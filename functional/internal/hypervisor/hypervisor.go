//go:build linux

// Package hypervisor makes real what the lab's fake drivers only record. It boots a node for each
// server of a node image, and gives these nodes their security groups, load balancers and floating IPs.
package hypervisor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"time"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/machine"
	"github.com/stoker-k8s/stoker/functional/internal/vnet"
)

// interval is the time between two looks at the cloud, each of which takes CPU from the nodes.
const interval = 3 * time.Second

type hypervisor struct {
	cloud   *lab.Cloud
	distros map[string]string // by image id
	nodes   map[string]*node  // by server id
	sites   map[string]*site  // by switch name
}

// Run follows the cloud until the context ends, and then powers the nodes off.
func Run(ctx context.Context) error {
	cloud, err := lab.Connect(ctx, lab.Admin)
	if err != nil {
		return err
	}
	h := hypervisor{cloud: cloud, nodes: map[string]*node{}, sites: map[string]*site{}}
	if h.distros, err = cloud.NodeImages(ctx); err != nil {
		return err
	}
	// What a killed hypervisor left running goes through a power cut.
	if err := errors.Join(machine.Halt(machine.ServerPrefix), publishOnly(cloud.Keystone, cloud.Heat, cloud.Barbican)); err != nil {
		return err
	}
	for {
		if err := h.sync(ctx); err != nil && ctx.Err() == nil {
			slog.Error("out of step with the cloud", "error", err)
		}
		select {
		case <-ctx.Done():
			return machine.Halt(machine.ServerPrefix)
		case <-time.After(interval):
		}
	}
}

func (h *hypervisor) sync(ctx context.Context) error {
	var servers []lab.Server
	for image := range h.distros {
		found, err := h.cloud.Servers(ctx, "sort_key=display_name&sort_dir=asc&image="+image)
		if err != nil {
			return err
		}
		servers = append(servers, found...)
	}
	errs := []error{h.retire(servers)}

	servers = slices.DeleteFunc(servers, func(s lab.Server) bool { return s.Status != "ACTIVE" })
	for _, server := range servers {
		errs = append(errs, h.admit(ctx, server))
	}
	for _, s := range h.sites {
		errs = append(errs, s.sync(ctx))
	}
	for _, server := range servers {
		if n := h.nodes[server.ID]; n != nil {
			if policy, ok := h.sites[n.port.Switch.Name].network.policy(server.ID); ok {
				errs = append(errs, n.sync(ctx, h, server, policy))
			}
		}
	}
	return errors.Join(errs...)
}

// admit makes a node, and its site, known.
func (h *hypervisor) admit(ctx context.Context, server lab.Server) error {
	if h.nodes[server.ID] != nil {
		return nil
	}
	port, err := locate(ctx, h.cloud, server.ID)
	if err != nil {
		return err
	}
	s := h.sites[port.Switch.Name]
	if s == nil {
		s = &site{cloud: h.cloud, sw: port.Switch, balancers: map[string]*balancer{}, floating: map[forwarding]io.Closer{}}
		h.sites[port.Switch.Name] = s
	}
	if s.sw != port.Switch {
		return fmt.Errorf("server %s: the lab runs nodes on only one subnet of a network", server.Name)
	}
	h.nodes[server.ID] = &node{machine: machine.OfServer(server.ID), port: port}
	return nil
}

// retire powers off the nodes of stopped servers, deletes those of deleted ones, and removes sites without a node.
func (h *hypervisor) retire(servers []lab.Server) error {
	var errs []error
	status := map[machine.Machine]string{}
	for _, server := range servers {
		status[machine.OfServer(server.ID)] = server.Status
	}
	used := map[vnet.Switch]bool{}
	for id, n := range h.nodes {
		if status[n.machine] == "ACTIVE" {
			used[n.port.Switch] = true
			continue
		}
		delete(h.nodes, id)
		errs = append(errs, n.powerOff())
		slog.Info("powered off", "node", n.machine)
	}
	for _, m := range machine.All(machine.ServerPrefix) {
		if status[m] == "" {
			errs = append(errs, m.Remove())
		}
	}
	for name, s := range h.sites {
		if !used[s.sw] {
			delete(h.sites, name)
			errs = append(errs, s.remove())
		}
	}
	return errors.Join(errs...)
}
