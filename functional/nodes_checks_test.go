//go:build nodes

package functional

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stoker-k8s/stoker/functional/internal/labtest"
)

// Two offices beyond the cluster's router. Floating IPs are reached from 203.0.113.1.
const (
	firstOffice, firstOfficeRange   = "203.0.113.10", "203.0.113.0/24"
	secondOffice, secondOfficeRange = "198.51.100.10", "198.51.100.0/24"
)

type shownCluster struct {
	Status     string
	PrivateAPI string            `json:"api_private_address"`
	Health     string            `json:"health_status"`
	Reasons    map[string]string `json:"health_status_reason"`
	Expiry     struct {
		Certificate string
		At          time.Time `json:"expires_at"`
	} `json:"certificate_expiry"`
}

func showRealCluster(t *testing.T, c *labtest.Cluster) (shown shownCluster) {
	t.Helper()
	c.User.JSON(t, &shown, "cluster", "show", c.Name)
	return shown
}

func privateAPI(t *testing.T, c *labtest.Cluster) netip.AddrPort {
	t.Helper()
	address, err := url.Parse(showRealCluster(t, c).PrivateAPI)
	labtest.Check(t, err)
	return netip.MustParseAddrPort(address.Host)
}

// checkHealthy wants `cluster show` to have heard from the API, etcd and every node.
func checkHealthy(t *testing.T, c *labtest.Cluster) {
	t.Helper()
	var shown shownCluster
	labtest.Eventually(t, 3*time.Minute, "HEALTHY", func() error {
		if shown = showRealCluster(t, c); shown.Health != "HEALTHY" {
			return fmt.Errorf("%s: %v", shown.Health, shown.Reasons)
		}
		return nil
	})
	want := map[string]string{"api": "ok", "etcd": "ok"}
	for _, server := range labtest.Servers(t, c.Name) {
		want[server.Name+".Ready"] = "True"
	}
	for key, value := range want {
		if shown.Reasons[key] != value {
			t.Errorf("health_status_reason has %s = %q, want %q", key, shown.Reasons[key], value)
		}
	}
	if shown.Expiry.Certificate == "CA" || !shown.Expiry.At.After(time.Now()) {
		t.Errorf("certificate_expiry is %+v, want a node's certificate that is still valid", shown.Expiry)
	}
}

// checkPodRuns has a pod on the worker ask CoreDNS for the API's service, and reads its log through the API.
func checkPodRuns(t *testing.T, c *labtest.Cluster, pod string) {
	t.Helper()
	labtest.Eventually(t, 3*time.Minute, "the pod to be accepted", func() error {
		_, err := c.Kubectl("run", pod, "--image", labtest.PodImage, "--command", "--", "sh", "-c",
			"until nslookup kubernetes.default.svc.cluster.local; do sleep 2; done; echo finished; sleep 3600")
		if err != nil && strings.Contains(err.Error(), "AlreadyExists") { // an earlier try lost only its answer
			return nil
		}
		return err
	})
	c.AwaitKubectl(t, "finished", "logs", pod)
	c.AwaitKubectl(t, c.Workers[0].Name, "get", "pod", pod, "-o", "jsonpath={.spec.nodeName}")
}

// handshake succeeds only if a TLS server answers, and not merely a proxy before it.
func handshake(via labtest.Node, from string, to netip.AddrPort) error {
	conn, err := via.Dial(from, to)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := conn.SetDeadline(time.Now().Add(20 * time.Second)); err != nil {
		return err
	}
	return tls.Client(conn, &tls.Config{InsecureSkipVerify: true}).Handshake() //nolint:gosec // only reach is tested
}

// checkDropped takes only silence as proof of a filter; a refusal would mean that the packet arrived.
func checkDropped(via labtest.Node, from string, to netip.AddrPort) error {
	conn, err := via.Dial(from, to)
	if err == nil {
		return errors.Join(fmt.Errorf("%s reaches %s", from, to), conn.Close())
	}
	if !os.IsTimeout(err) {
		return fmt.Errorf("%s to %s is not dropped: %w", from, to, err)
	}
	return nil
}

func checkAllowList(t *testing.T, via labtest.Node, inside, outside string, doors []netip.AddrPort) {
	t.Helper()
	for _, door := range doors {
		labtest.Eventually(t, time.Minute, fmt.Sprintf("%s to reach %s", inside, door), func() error { return handshake(via, inside, door) })
		labtest.Eventually(t, 15*time.Second, "the filter", func() error { return checkDropped(via, outside, door) })
	}
}

// checkAllowListSwaps starts and ends with the first office on the list.
func checkAllowListSwaps(t *testing.T, c *labtest.Cluster, doors ...netip.AddrPort) {
	t.Helper()
	via := c.Workers[0]
	checkAllowList(t, via, firstOffice, secondOffice, doors)

	c.User.Must(t, "cluster", "update", c.Name, "--labels", "master_lb_allowed_cidrs="+secondOfficeRange, "--wait")
	checkAllowList(t, via, secondOffice, firstOffice, doors)
	if _, err := c.Kubectl("get", "--raw", "/readyz", "--request-timeout=8s"); err == nil {
		t.Error("kubectl still works through the floating IP, from outside the list")
	}

	c.User.Must(t, "cluster", "update", c.Name, "--labels", "master_lb_allowed_cidrs="+firstOfficeRange, "--wait")
	c.AwaitReady(t)
}

// checkSurvivesLossOf stops a master, and wants scheduling and DNS to go on and `cluster show` to name the loss.
func checkSurvivesLossOf(t *testing.T, c *labtest.Cluster, master labtest.Node) {
	t.Helper()
	master.Stop(t)
	checkPodRuns(t, c, "after-the-loss")
	labtest.Eventually(t, 3*time.Minute, "UNHEALTHY", func() error {
		if shown := showRealCluster(t, c); shown.Health != "UNHEALTHY" || shown.Reasons[master.Name+".Ready"] == "True" || shown.Reasons["api"] != "ok" {
			return fmt.Errorf("%s: %v", shown.Health, shown.Reasons)
		}
		return nil
	})
}
