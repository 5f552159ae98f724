//go:build nodes

package functional

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/stoker-k8s/stoker/driver/pki"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
)

const (
	// startRefresh does what the timer does. Certificates that last minutes are always due.
	startRefresh = "systemctl start --no-block cert-refresh.service"
	// longerRenewals keeps the renewed certificates valid for the rest of a test.
	longerRenewals = "sed -i s/^CERT_VALIDITY=.*/CERT_VALIDITY=7200/ /etc/stoker/settings; "
	// hashCredentials leaves out the kubelet's client certificate, which the kubelet rotates itself.
	hashCredentials = "find /etc/kubernetes /var/lib/kubelet/pki/kubelet.{crt,key} -type f | sort | xargs sha256sum"
)

func TestF16RefreshWithTheClusterCA(t *testing.T) {
	c := labtest.NewCluster(t, "certs", nil)
	c.Create(t, "--master-count", "3", "--node-count", "1", "--merge-labels", "--labels",
		"cert_validity=8m,master_lb_floating_ip_enabled=true,master_lb_provider=haproxy,master_lb_tls_termination=true")
	worker := c.Workers[0]
	const served = "for to in %s; do (openssl s_client -connect $to </dev/null 2>/dev/null || true) | openssl x509 -noout -serial; done"
	serials := func() (all []string) {
		for _, master := range c.Masters {
			all = append(all, strings.Fields(master.Must(t, fmt.Sprintf(served, "127.0.0.1:{6443,2379,10250}")))...)
		}
		all = append(all, strings.Fields(worker.Must(t, fmt.Sprintf(served, "127.0.0.1:10250")))...)
		all = append(all, worker.Must(t, "openssl x509 -noout -serial -in /var/lib/kubelet/pki/kubelet-client-current.pem"))
		return append(all, servedCertificate(t, worker, netip.AddrPortFrom(privateAPI(t, c).Addr(), 443)).SerialNumber.String())
	}
	before, oldEnd := serials(), lastSchedulerExpiry(t, c)
	for _, master := range c.Masters {
		master.Must(t, "tar -cf /root/old.tar -C / etc/kubernetes etc/haproxy/ssl var/lib/kubelet/pki")
	}

	worker.Must(t, startRefresh)
	awaitRefresh(t, worker)
	began := time.Now()
	for _, master := range c.Masters {
		master.Must(t, longerRenewals+startRefresh)
	}
	checkMastersRestartInTurn(t, c, began)
	for _, serial := range serials() {
		if slices.Contains(before, serial) {
			t.Errorf("%s is still in use", serial)
		}
	}
	if got := c.Masters[0].Must(t, "stat -c '%U:%G %a' /etc/haproxy/ssl/kubernetes.pem"); got != "root:haproxy 640" {
		t.Errorf("kubernetes.pem is now %s", got)
	}
	checkDeploymentAfter(t, c, "renewed", oldEnd)
	checkHealthy(t, c)
	checkRecoveryFromExpiry(t, c)
}

// checkRecoveryFromExpiry puts the expired files back, as on masters that were off for too long.
// The service runs by itself at boot.
func checkRecoveryFromExpiry(t *testing.T, c *labtest.Cluster) {
	t.Helper()
	c.AwaitKubectl(t, "cordoned", "cordon", c.Workers[0].Name)
	c.AwaitKubectl(t, "untainted", "taint", "nodes", "-l", "node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/control-plane-")
	for _, master := range c.Masters {
		master.Must(t, "tar -xf /root/old.tar -C /")
	}
	labtest.Eventually(t, time.Minute, "the expired certificates to lock clients out", func() error {
		if _, err := c.Kubectl("get", "nodes"); err == nil {
			return errors.New("the API still answers")
		}
		return nil
	})
	for _, master := range c.Masters {
		master.Stop(t)
	}
	began := time.Now()
	for _, master := range c.Masters {
		master.Start(t)
	}
	checkMastersRestartInTurn(t, c, began)
	checkDeploymentAfter(t, c, "recovered", time.Time{})
}

func TestF16RefreshWithCFSSL(t *testing.T) {
	caDir := writeCAs(t)
	kubernetes, etcd := newSigner(t, caDir, "ca"), newSigner(t, caDir, "etcd/ca")
	c := labtest.NewCluster(t, "cfssl", map[string]any{"master_lb_enabled": false, "floating_ip_enabled": true,
		"https_proxy": "http://proxy.invalid:3128", "insecure_registry": "registry.invalid:5000"})
	c.Create(t, "--master-count", "1", "--node-count", "1", "--ca-dir", caDir, "--cloud-ca-bundle", filepath.Join(caDir, "front-proxy-ca.crt"),
		"--merge-labels", "--labels", nodeSettings, "--labels", "cert_validity=7m,cfssl_profile=nodes,cfssl_url="+kubernetes.url()+",cfssl_etcd_url="+etcd.url())
	t.Run("node settings", func(t *testing.T) { checkNodeSettings(t, c) })
	master, api := c.Masters[0], privateAPI(t, c)
	old, files, oldEnd := servedCertificate(t, master, api), master.Must(t, hashCredentials), lastSchedulerExpiry(t, c)

	// With only the first signer up, the run fails after most certificates were signed.
	kubernetes.start(t)
	master.Must(t, longerRenewals+startRefresh)
	labtest.Eventually(t, 10*time.Minute, "the refresh to fail", func() error {
		_, err := master.Try(refreshLogHas("cfssl at " + etcd.url() + " did not answer"))
		return err
	})
	if master.Must(t, hashCredentials) != files || !servedCertificate(t, master, api).Equal(old) {
		t.Error("a failed refresh changed a file or the served certificate")
	}
	c.AwaitReady(t)

	// The service's own retry takes it from here.
	etcd.start(t)
	awaitRefresh(t, master)
	for _, port := range []uint16{6443, 10250} {
		if cert := servedCertificate(t, master, netip.AddrPortFrom(master.Address, port)); time.Until(cert.NotAfter).Round(time.Hour) != signerValidity {
			t.Errorf("port %d serves a certificate until %s, which is not cfssl's", port, cert.NotAfter)
		}
	}
	master.Must(t, "openssl x509 -in /etc/kubernetes/pki/etcd/peer.crt -noout -checkend 10000")
	checkDeploymentAfter(t, c, "renewed", oldEnd)
}

// servedCertificate asks from inside a node, where no security group is in the way.
func servedCertificate(t *testing.T, via labtest.Node, to netip.AddrPort) *x509.Certificate {
	t.Helper()
	text := via.Must(t, fmt.Sprintf("(openssl s_client -connect %s </dev/null 2>/dev/null || true) | openssl x509", to))
	block, _ := pem.Decode([]byte(text))
	cert, err := x509.ParseCertificate(block.Bytes)
	labtest.Check(t, err)
	return cert
}

func lastSchedulerExpiry(t *testing.T, c *labtest.Cluster) (last time.Time) {
	t.Helper()
	for _, master := range c.Masters {
		end, err := time.Parse("notAfter=Jan _2 15:04:05 2006 MST", master.Must(t,
			"sed -n 's/.*client-certificate-data: //p' /etc/kubernetes/scheduler.conf | base64 -d | openssl x509 -noout -enddate"))
		labtest.Check(t, err)
		if end.After(last) {
			last = end
		}
	}
	return last
}

func refreshLogHas(pattern string) string {
	return "journalctl -b -u cert-refresh -o cat | grep '" + pattern + "' || { journalctl -u cert-refresh -n 20; false; }"
}

func awaitRefresh(t *testing.T, node labtest.Node) {
	t.Helper()
	labtest.Eventually(t, 15*time.Minute, "cert-refresh on "+node.Name, func() error {
		_, err := node.Try(refreshLogHas("^Finished"))
		return err
	})
}

func checkMastersRestartInTurn(t *testing.T, c *labtest.Cluster, began time.Time) {
	t.Helper()
	var spans [][2]time.Time
	for _, master := range c.Masters {
		awaitRefresh(t, master)
		starts := map[string]time.Time{}
		for _, component := range []string{"kube-controller-manager", "kube-scheduler", "etcd", "kube-apiserver"} {
			if starts[component] = containerStart(t, master, component); starts[component].Before(began) {
				t.Errorf("%s did not restart %s", master.Name, component)
			}
		}
		// The script releases the lock once it has seen the API server ready.
		took, released := loggedAt(t, master, "took the restart lock"), loggedAt(t, master, "releasing the restart lock")
		if start := starts["kube-apiserver"]; start.Before(took) || start.After(released) {
			t.Errorf("%s's API server started at %s, outside its lock from %s to %s", master.Name, start, took, released)
		}
		spans = append(spans, [2]time.Time{took, released})
	}
	slices.SortFunc(spans, func(a, b [2]time.Time) int { return a[0].Compare(b[0]) })
	for i := 1; i < len(spans); i++ {
		if spans[i][0].Before(spans[i-1][1]) {
			t.Errorf("two masters restarted at the same time: %v", spans)
		}
	}
}

func loggedAt(t *testing.T, master labtest.Node, message string) time.Time {
	t.Helper()
	micros, err := strconv.ParseInt(master.Must(t,
		"journalctl -b -u cert-refresh -o short-unix | grep '"+message+"' | tail -n 1 | cut -d ' ' -f 1 | tr -d ."), 10, 64)
	labtest.Check(t, err)
	return time.UnixMicro(micros)
}

// containerStart asks the runtime, whose record does not depend on what the script says of itself.
func containerStart(t *testing.T, master labtest.Node, name string) (start time.Time) {
	t.Helper()
	labtest.Eventually(t, 3*time.Minute, name+" to run", func() error {
		text, err := master.Try(`crictl inspect -o go-template --template '{{.status.startedAt}}' "$(crictl ps -q --name '^` + name + `$')"`)
		if err == nil {
			start, err = time.Parse(time.RFC3339Nano, text)
		}
		return err
	})
	return start
}

// A scheduler or controller manager that is locked out still looks healthy. Only a new Deployment's pod tells.
func checkDeploymentAfter(t *testing.T, c *labtest.Cluster, name string, oldEnd time.Time) {
	t.Helper()
	time.Sleep(time.Until(oldEnd.Add(15 * time.Second)))
	c.AwaitKubectl(t, "created", "create", "deployment", name, "--image", labtest.PodImage, "--", "sh", "-c", "echo alive; sleep 3600")
	c.AwaitKubectl(t, "alive", "logs", "deployment/"+name)
}

func writeCAs(t *testing.T) string {
	t.Helper()
	bundle, err := pki.Generate(pki.SettingsFrom(nil), time.Now())
	labtest.Check(t, err)
	files, err := txtar.FS(txtar.Parse(bundle.Marshal()))
	labtest.Check(t, err)
	dir := t.TempDir()
	labtest.Check(t, os.CopyFS(dir, files))
	return dir
}

// signerValidity differs from all that a node would sign itself.
const signerValidity = 5 * time.Hour

// signer is a cfssl server that nodes reach on their own loopback address.
type signer struct {
	ca   string
	port int
}

func newSigner(t *testing.T, caDir, ca string) signer {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	labtest.Check(t, err)
	labtest.Check(t, listener.Close())
	s := signer{ca: filepath.Join(caDir, ca), port: listener.Addr().(*net.TCPAddr).Port}
	labtest.Publish(t, s.port)
	return s
}

func (s signer) url() string { return "http://127.0.0.1:" + strconv.Itoa(s.port) }

func (s signer) start(t *testing.T) {
	t.Helper()
	config := filepath.Join(t.TempDir(), "config.json")
	labtest.Check(t, os.WriteFile(config, fmt.Appendf(nil, `{"signing": {"default": {"expiry": "1h", "usages": ["signing"]}, "profiles": {
		"nodes": {"expiry": %q, "usages": ["signing", "key encipherment", "server auth", "client auth"]}}}}`, signerValidity), 0o600))
	cmd := exec.CommandContext(t.Context(), "cfssl", "serve", "-address", "127.0.0.1", "-port", strconv.Itoa(s.port),
		"-ca", s.ca+".crt", "-ca-key", s.ca+".key", "-config", config)
	labtest.Check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
}
