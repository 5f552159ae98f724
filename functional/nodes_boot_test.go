//go:build nodes

package functional

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stoker-k8s/stoker/functional/internal/labtest"
)

func TestNodesBootFromIgnitionWithVolumes(t *testing.T) {
	c := labtest.NewCluster(t, "flatcar", map[string]any{
		"image_id": "flatcar-node", "master_lb_enabled": false, "floating_ip_enabled": true, "docker_volume_size": 3,
	})
	c.Create(t, "--master-count", "1", "--node-count", "1", "--merge-labels", "--labels", "etcd_volume_size=1")
	master, worker := c.Masters[0], c.Workers[0]
	if !json.Valid(master.UserData) || !json.Valid(worker.UserData) {
		t.Error("the user data of a Flatcar image is not Ignition")
	}
	checkPodRuns(t, c, "first")
	checkHealthy(t, c)

	for _, mount := range []struct {
		node labtest.Node
		dir  string
	}{{master, "/var/lib/etcd"}, {master, "/var/lib/containerd"}, {worker, "/var/lib/containerd"}} {
		if source := mount.node.Must(t, "findmnt -no SOURCE --target "+mount.dir); !strings.HasPrefix(source, "/dev/loop") {
			t.Errorf("%s has %s on %s, not on its volume", mount.node.Name, mount.dir, source)
		}
	}
	master.Must(t, "systemctl is-active cert-refresh.timer")
}

// The kubelet gets a flag that it does not know, which only the node can find out.
func TestNodeFailureEndsCreateAtOnce(t *testing.T) {
	c := labtest.NewCluster(t, "broken", map[string]any{"master_lb_enabled": false})
	result := c.User.Run(t, c.CreateArgs("--master-count", "1", "--node-count", "1",
		"--merge-labels", "--labels", "kubelet_options=--no-such-flag=1")...)
	if result.Code != 1 {
		t.Fatalf("want exit 1, got %s", result)
	}
	_, verdict, _ := strings.Cut(result.Stderr, "\nstoker: ")
	for _, want := range []string{c.Name + "-master-0", "step control-plane", "unknown flag: --no-such-flag"} {
		if !strings.Contains(verdict, want) {
			t.Errorf("the error lacks %q: %s", want, result)
		}
	}
	if strings.Contains(strings.ToLower(verdict), "timed out") {
		t.Errorf("create waited for the timeout: %s", result)
	}
}
