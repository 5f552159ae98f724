//go:build nodes

package functional

import (
	"fmt"
	"net/netip"
	"testing"
	"time"

	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
)

// The subtests share one cluster and run in order, because a cluster takes minutes.
func TestNodesBehindOctavia(t *testing.T) {
	c := labtest.NewCluster(t, "octavia", nil)
	c.Create(t, "--master-count", "3", "--node-count", "1", "--merge-labels",
		"--labels", "master_lb_floating_ip_enabled=true,master_lb_allowed_cidrs="+firstOfficeRange)

	t.Run("a pod runs", func(t *testing.T) { checkPodRuns(t, c, "first") })
	t.Run("show reports health", func(t *testing.T) { checkHealthy(t, c) })

	t.Run("the allow-list guards the API and etcd", func(t *testing.T) {
		checkAllowListSwaps(t, c, privateAPI(t, c), etcdVIP(t, c))
	})

	t.Run("nobody gets round the load balancers", func(t *testing.T) {
		master := c.Masters[0]
		for _, port := range []uint16{fragments.APIServerPort, fragments.EtcdPort, fragments.EtcdPeerPort} {
			labtest.Check(t, checkDropped(master, firstOffice, netip.AddrPortFrom(master.Address, port)))
		}
		probe := func(from labtest.Node) error {
			_, err := from.Try(fmt.Sprintf("timeout 3 bash -c ': </dev/tcp/%s/%d'", master.Address, fragments.EtcdPeerPort))
			return err
		}
		labtest.Check(t, probe(c.Masters[1]))
		if probe(c.Workers[0]) == nil {
			t.Error("a worker reaches etcd's peer port")
		}
	})

	t.Run("the API answers with the first master stopped", func(t *testing.T) { checkSurvivesLossOf(t, c, c.Masters[0]) })

	t.Run("the master comes back", func(t *testing.T) {
		c.Masters[0].Start(t)
		checkHealthy(t, c)
	})

	t.Run("delete leaves nothing", func(t *testing.T) {
		footprint := labtest.Footprint(t, c.Name)
		c.User.Must(t, "cluster", "delete", c.Name, "--wait")
		labtest.NothingLeft(t, c.Name, footprint...)
		labtest.Eventually(t, time.Minute, "the nodes to go", func() error {
			for _, node := range append(c.Masters, c.Workers...) {
				if _, err := node.Machine.FirstBoot(); err == nil {
					return fmt.Errorf("%s still has its disk", node.Name)
				}
			}
			return nil
		})
	})
}

func etcdVIP(t *testing.T, c *labtest.Cluster) netip.AddrPort {
	t.Helper()
	address := labtest.Values(t, c.Masters[0].Server)[fragments.EtcdAddress]
	return netip.AddrPortFrom(netip.MustParseAddr(address), fragments.EtcdPort)
}
