//go:build nodes

package functional

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
)

func TestNodesBehindHAProxy(t *testing.T) {
	c := labtest.NewCluster(t, "haproxy", nil)
	c.Create(t, "--master-count", "3", "--node-count", "1", "--merge-labels", "--labels",
		"master_lb_provider=haproxy,master_lb_tls_termination=true,master_lb_floating_ip_enabled=true,master_lb_allowed_cidrs="+firstOfficeRange)
	passThrough := privateAPI(t, c)
	terminated := netip.AddrPortFrom(passThrough.Addr(), fragments.HAProxyTLSPort)

	t.Run("a pod runs", func(t *testing.T) { checkPodRuns(t, c, "first") })
	t.Run("show reports health", func(t *testing.T) { checkHealthy(t, c) })

	t.Run("TLS ends at HAProxy", func(t *testing.T) {
		checkTokenWorksAt(t, c, terminated)
		if got := c.Masters[0].Must(t, "stat -c '%U:%G %a' /etc/haproxy/ssl/kubernetes.pem"); got != "root:haproxy 640" {
			t.Errorf("kubernetes.pem is %s", got)
		}
	})

	t.Run("security groups enforce the allow-list", func(t *testing.T) {
		master := c.Masters[0]
		checkAllowListSwaps(t, c, passThrough, terminated, netip.AddrPortFrom(master.Address, fragments.EtcdPort))
		for _, port := range []uint16{fragments.APIServerPort, fragments.EtcdPeerPort} {
			labtest.Check(t, checkDropped(master, secondOffice, netip.AddrPortFrom(master.Address, port)))
		}
	})

	t.Run("the VIP moves when its master stops", func(t *testing.T) {
		before := vipHolder(t, c, passThrough.Addr())
		checkSurvivesLossOf(t, c, before)
		if after := vipHolder(t, c, passThrough.Addr()); after.ID == before.ID {
			t.Errorf("%s still holds the VIP", before.Name)
		}
		checkTokenWorksAt(t, c, terminated)
	})
}

// vipHolder wants exactly one: where VRRP is filtered, every master takes the address.
func vipHolder(t *testing.T, c *labtest.Cluster, vip netip.Addr) labtest.Node {
	t.Helper()
	var holders []labtest.Node
	for _, master := range c.Masters {
		if master.Machine.Running() && master.Must(t, "ip -o address show to "+vip.String()) != "" {
			holders = append(holders, master)
		}
	}
	if len(holders) != 1 {
		t.Fatalf("%d masters hold %s", len(holders), vip)
	}
	return holders[0]
}

// checkTokenWorksAt verifies the server against the cluster's CA, and asks who a service account is.
func checkTokenWorksAt(t *testing.T, c *labtest.Cluster, door netip.AddrPort) {
	t.Helper()
	token, err := c.Kubectl("create", "token", "default")
	labtest.Check(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(c.Workers[0].Must(t, "cat /etc/kubernetes/pki/ca.crt")))
	client := http.Client{Timeout: 20 * time.Second, Transport: &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: roots},
		DialContext:     func(context.Context, string, string) (net.Conn, error) { return c.Workers[0].Dial(firstOffice, door) },
	}}

	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost,
		fmt.Sprintf("https://%s/apis/authentication.k8s.io/v1/selfsubjectreviews", door),
		strings.NewReader(`{"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"}`))
	labtest.Check(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	labtest.Check(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	labtest.Check(t, err)
	if !strings.Contains(string(body), "system:serviceaccount:default:default") {
		t.Errorf("%s answers %s: %s", door, response.Status, body)
	}
	if served := response.TLS.PeerCertificates[0].SerialNumber; strings.Contains(apiServerSerials(t, c), fmt.Sprintf("%X", served)) {
		t.Errorf("%s serves an API server's own certificate, so TLS passes through", door)
	}
}

func apiServerSerials(t *testing.T, c *labtest.Cluster) (serials string) {
	t.Helper()
	for _, master := range c.Masters {
		if master.Machine.Running() {
			serials += master.Must(t, "openssl x509 -noout -serial -in /etc/kubernetes/pki/apiserver.crt")
		}
	}
	return serials
}
