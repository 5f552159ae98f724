//go:build linux

package labtest

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/netip"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servers"

	"github.com/stoker-k8s/stoker/functional/internal/hypervisor"
	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/machine"
	"github.com/stoker-k8s/stoker/functional/internal/vnet"
)

// PodImage is the one image, besides kubeadm's, that nodes hold.
const PodImage = "lab.invalid/busybox:1"

// Node is a server that boots for real.
type Node struct {
	lab.Server
	Address netip.Addr
	Machine machine.Machine

	network vnet.Switch
}

// Nodes returns the nodes whose name starts with the prefix, sorted by name.
func Nodes(t testing.TB, prefix string) []Node {
	t.Helper()
	var nodes []Node
	for _, server := range Servers(t, prefix) {
		node := Node{Server: server, Machine: machine.OfServer(server.ID)}
		for _, port := range List[struct {
			NetworkID string `json:"network_id"`
			Fixed     []struct {
				Address netip.Addr `json:"ip_address"`
			} `json:"fixed_ips"`
		}](t, Cloud(t, lab.Member).Neutron, "ports?device_id="+server.ID, "ports") {
			node.Address, node.network.Name = port.Fixed[0].Address, hypervisor.SwitchName(port.NetworkID)
		}
		nodes = append(nodes, node)
	}
	return nodes
}

// Try runs a bash script as root in the node, and returns its standard output.
func (n Node) Try(script string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Minute)
	defer cancel()
	return output(n.Machine.Command(ctx, "bash", "-euo", "pipefail", "-c", script), n.Name+": "+script)
}

// Must is Try that ends the test on a failure.
func (n Node) Must(t testing.TB, script string) string {
	t.Helper()
	stdout, err := n.Try(script)
	Check(t, err)
	return stdout
}

// Dial connects to an address on the node's network, from one in 203.0.113.0/24 or 198.51.100.0/24.
func (n Node) Dial(from string, to netip.AddrPort) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	return n.network.Dial(ctx, netip.MustParseAddr(from), to)
}

// Stop has Nova stop the server, which pulls the node's plug.
func (n Node) Stop(t testing.TB) {
	t.Helper()
	Check(t, servers.Stop(context.Background(), Cloud(t, lab.Member).Nova, n.ID).ExtractErr())
	n.awaitPower(t, false)
}

// Start has Nova start the server again.
func (n Node) Start(t testing.TB) {
	t.Helper()
	Check(t, servers.Start(context.Background(), Cloud(t, lab.Member).Nova, n.ID).ExtractErr())
	n.awaitPower(t, true)
}

func (n Node) awaitPower(t testing.TB, on bool) {
	t.Helper()
	Eventually(t, 2*time.Minute, "the power of "+n.Name+" to change", func() error {
		if n.Machine.Running() != on {
			return fmt.Errorf("see %s", lab.Path("log", "hypervisor.log"))
		}
		return nil
	})
}

// Publish makes a port of the host's 127.0.0.1 appear on every node's within
// a few seconds, and on later nodes before they boot, until the test ends.
func Publish(t testing.TB, port int) {
	t.Helper()
	RequireHypervisor(t)
	withdraw, err := hypervisor.Publish(strconv.Itoa(port))
	Check(t, err)
	t.Cleanup(withdraw)
}

// RequireHypervisor ends the test unless the lab runs real nodes.
func RequireHypervisor(t testing.TB) {
	t.Helper()
	if !lab.Running("hypervisor") {
		t.Fatal("the lab runs no real nodes; start it with `LAB_NODES=real make lab-up`")
	}
}

func output(cmd *exec.Cmd, what string) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s%s", what, err, stdout, &stderr)
	}
	return strings.TrimSpace(string(stdout)), err
}
