//go:build linux

package labtest

import (
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
)

// Cluster is a cluster of real nodes.
type Cluster struct {
	Name string
	User *User
	// Masters and Workers are set by Create.
	Masters, Workers []Node

	template string
}

// NewCluster prepares a cluster from Template's fields with these changes, and the image
// ubuntu-node. It is deleted when the test ends; a failed test first shows the nodes' logs.
func NewCluster(t testing.TB, prefix string, changes map[string]any) *Cluster {
	t.Helper()
	RequireHypervisor(t)
	fields := map[string]any{"image_id": "ubuntu-node"}
	maps.Copy(fields, changes)
	c := &Cluster{Name: Name(t, prefix), User: As(t, lab.Member), template: Template(t, fields)}
	before := hostSettings(t)
	t.Cleanup(func() {
		if t.Failed() {
			c.showLogs(t)
		}
		if after := hostSettings(t); after != before {
			t.Errorf("the host's settings changed from\n%s\nto\n%s", before, after)
		}
	})
	return c
}

// CreateArgs returns the arguments of `cluster create --wait`, followed by the flags.
func (c *Cluster) CreateArgs(flags ...string) []string {
	return append([]string{"cluster", "create", c.Name, "--cluster-template", c.template, "--timeout", "20", "--wait"}, flags...)
}

// Create creates the cluster, fetches its kubeconfig, and waits until all its nodes are Ready.
func (c *Cluster) Create(t testing.TB, flags ...string) {
	t.Helper()
	c.User.Must(t, c.CreateArgs(flags...)...)
	for _, node := range Nodes(t, c.Name) {
		if strings.HasPrefix(node.Name, c.Name+"-master-") {
			c.Masters = append(c.Masters, node)
		} else {
			c.Workers = append(c.Workers, node)
		}
	}
	c.User.Must(t, "cluster", "config", c.Name, "--dir", c.User.Home)
	// From the host, a private address leads out of the lab.
	if view, err := c.Kubectl("config", "view"); !strings.Contains(view, "server: https://127.") {
		t.Fatalf("the cluster needs a floating IP for its API: %v\n%s", err, view)
	}
	c.AwaitReady(t)
}

// Kubeconfig is the file that `cluster config` wrote.
func (c *Cluster) Kubeconfig() string { return filepath.Join(c.User.Home, "config") }

// Kubectl runs kubectl on the host, and so through the floating IP, as vnet.Operator.
func (c *Cluster) Kubectl(args ...string) (string, error) {
	cmd := exec.Command(lab.CachePath("node", "ubuntu", "usr", "bin", "kubectl"), append([]string{"--request-timeout=20s"}, args...)...)
	cmd.Env = []string{"HOME=" + c.User.Home, "KUBECONFIG=" + c.Kubeconfig()}
	return output(cmd, "kubectl "+strings.Join(args, " "))
}

// AwaitKubectl repeats kubectl until it succeeds and prints the wanted text.
func (c *Cluster) AwaitKubectl(t testing.TB, want string, args ...string) {
	t.Helper()
	Eventually(t, 5*time.Minute, fmt.Sprintf("kubectl %s to print %q", strings.Join(args, " "), want), func() error {
		got, err := c.Kubectl(args...)
		if err == nil && !strings.Contains(got, want) {
			return fmt.Errorf("it prints %q", got)
		}
		return err
	})
}

// AwaitReady waits until Kubernetes knows exactly the cluster's servers, all Ready.
func (c *Cluster) AwaitReady(t testing.TB) {
	t.Helper()
	var want strings.Builder
	for _, server := range Servers(t, c.Name) {
		fmt.Fprintf(&want, "%s=True ", server.Name)
	}
	c.AwaitKubectl(t, "[ "+want.String()+"]", "get", "nodes", "-o",
		`jsonpath=[ {range .items[*]}{.metadata.name}={.status.conditions[?(@.type=="Ready")].status} {end}]`)
}

func (c *Cluster) showLogs(t testing.TB) {
	t.Helper()
	for _, node := range Nodes(t, c.Name) {
		logs, err := node.Try("set +e; systemctl --failed --no-legend; tail -n 8 /var/log/stoker/*.log; crictl ps -a; true")
		t.Logf("%s (%s):\n%s\n%v", node.Name, node.Machine, logs, err)
	}
}

// hostSettings returns what kubelet and kube-proxy would change on the host, if the lab let them.
func hostSettings(t testing.TB) string {
	t.Helper()
	settings, err := output(exec.Command("/usr/sbin/sysctl", "--ignore", "kernel.panic", "kernel.panic_on_oops", "vm.overcommit_memory",
		"net.netfilter.nf_conntrack_max", "net.netfilter.nf_conntrack_buckets", "net.ipv4.ip_forward"), "sysctl")
	Check(t, err)
	return settings
}
