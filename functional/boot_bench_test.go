//go:build bench

package functional

import (
	"bytes"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"text/template"
	"time"

	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
	"github.com/stoker-k8s/stoker/functional/internal/machine"
	"github.com/stoker-k8s/stoker/functional/internal/vnet"
)

// bootPlan is three masters and then a worker, with the address of their API.
type bootPlan struct {
	api       netip.Addr
	instances []machine.Instance
	addresses []netip.Addr
}

// BenchmarkBoot times first boot to 3 masters and a worker Ready. Both kinds of user data
// boot at one moment behind the same HAProxy, with OpenStack at rest, so nothing else differs.
func BenchmarkBoot(b *testing.B) {
	labtest.RequireHypervisor(b)
	for _, kind := range []struct {
		name string
		plan func(*testing.B) bootPlan
	}{{"stoker", stokerPlan}, {"handwritten", handwrittenPlan}} {
		b.Run(kind.name, func(b *testing.B) {
			var total time.Duration
			for range b.N {
				total += timeBoot(b, kind.plan(b))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(total.Seconds()/float64(b.N), "s-to-ready")
		})
	}
}

// stokerPlan takes the user data from Nova, out of a stack that waits for its nodes.
func stokerPlan(b *testing.B) (plan bootPlan) {
	name := labtest.Name(b, "boot")
	labtest.SilenceNodes(b, name+"-*")
	labtest.As(b, lab.Member).Start(b, "cluster", "create", name, "--cluster-template", labtest.Template(b, nil),
		"--master-count", "3", "--node-count", "1", "--wait")
	labtest.Eventually(b, 10*time.Minute, "the servers and load balancers", func() error {
		built := map[string]int{}
		for _, server := range labtest.Servers(b, name) {
			built[server.Status]++
		}
		for _, pool := range labtest.List[struct {
			Name    string
			Members []any
		}](b, labtest.Cloud(b, lab.Member).Octavia, "lbaas/pools", "pools") {
			if strings.HasPrefix(pool.Name, name) {
				built["members"] += len(pool.Members)
			}
		}
		if built["ACTIVE"] != 4 || built["members"] != 6 {
			return fmt.Errorf("there are %v", built)
		}
		return nil
	})
	for _, node := range labtest.Nodes(b, name) {
		plan.api = netip.MustParseAddr(labtest.Values(b, node.Server)[fragments.APIAddress])
		plan.instances = append(plan.instances, machine.Instance{ID: node.ID, Hostname: node.Hostname, UserData: node.UserData})
		plan.addresses = append(plan.addresses, node.Address)
	}
	return plan
}

func handwrittenPlan(b *testing.B) bootPlan {
	plan := bootPlan{api: netip.MustParseAddr("10.0.0.10")}
	userData, err := template.ParseFiles("testdata/handwritten-user-data.yaml")
	labtest.Check(b, err)
	facts := map[string]any{
		"API":     netip.AddrPortFrom(plan.api, fragments.APIServerPort),
		"Version": kubeadm(b, "version", "-o", "short"),
		"Token":   kubeadm(b, "token", "generate"),
		"Keys":    sharedKeys(b),
	}
	for i, name := range []string{"master-0", "master-1", "master-2", "worker-0"} {
		facts["First"], facts["Master"] = i == 0, i < 3
		var text bytes.Buffer
		labtest.Check(b, userData.Execute(&text, facts))
		plan.instances = append(plan.instances, machine.Instance{ID: name, Hostname: name, UserData: text.Bytes()})
		plan.addresses = append(plan.addresses, netip.AddrFrom4([4]byte{10, 0, 0, byte(11 + i)}))
	}
	return plan
}

func sharedKeys(b *testing.B) map[string]string {
	dir := b.TempDir()
	config := filepath.Join(dir, "kubeadm.yaml")
	labtest.Check(b, os.WriteFile(config, fmt.Appendf(nil, "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n"+
		"kubernetesVersion: %s\nencryptionAlgorithm: ECDSA-P256\ncertificatesDir: %s\n", kubeadm(b, "version", "-o", "short"), dir), 0o600))
	for _, phase := range []string{"ca", "etcd-ca", "front-proxy-ca", "sa"} {
		kubeadm(b, "init", "phase", "certs", phase, "--config", config)
	}
	keys := map[string]string{}
	for _, name := range []string{"ca.crt", "ca.key", "etcd/ca.crt", "etcd/ca.key", "front-proxy-ca.crt", "front-proxy-ca.key", "sa.key", "sa.pub"} {
		content, err := os.ReadFile(filepath.Join(dir, name))
		labtest.Check(b, err)
		keys[name] = string(content)
	}
	return keys
}

func kubeadm(b *testing.B, args ...string) string {
	output, err := exec.Command(lab.CachePath("node", "ubuntu", "usr", "bin", "kubeadm"), args...).CombinedOutput()
	if err != nil {
		b.Fatalf("kubeadm %s: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func timeBoot(b *testing.B, plan bootPlan) time.Duration {
	const prefix = "bench-"
	labtest.Check(b, machine.Halt(prefix))
	defer func() { labtest.Check(b, machine.Halt(prefix)) }()

	network := vnet.Switch{Name: prefix + "network", Gateway: netip.MustParsePrefix("10.0.0.1/24")}
	listener := vnet.Listener{
		Port:    fragments.APIServerPort,
		Monitor: &vnet.Monitor{Type: "HTTPS", Path: "/readyz", Delay: 1, Timeout: 5, Rise: 2, Fall: 2},
	}
	for _, master := range plan.addresses[:3] {
		listener.Members = append(listener.Members, netip.AddrPortFrom(master, fragments.APIServerPort))
	}
	balancer := vnet.Port{Switch: network, Name: prefix + "balancer", Address: plan.api}
	labtest.Check(b, balancer.Plug())
	labtest.Check(b, balancer.Balance([]vnet.Listener{listener}))

	cloud := labtest.Cloud(b, lab.Member)
	began := time.Now()
	for i, instance := range plan.instances {
		port := vnet.Port{Switch: network, Name: fmt.Sprint(prefix, i), Address: plan.addresses[i]}
		labtest.Check(b, port.Plug())
		for _, endpoint := range []string{cloud.Heat.Endpoint, cloud.Barbican.Endpoint} {
			service, err := url.Parse(endpoint)
			labtest.Check(b, err)
			published, err := port.Publish(netip.MustParseAddrPort(service.Host).Port())
			labtest.Check(b, err)
			defer published.Close()
		}
		instance.Distro = "ubuntu"
		labtest.Check(b, machine.Machine(port.Name).Boot(instance, port))
	}
	first := labtest.Node{Machine: prefix + "0"}
	labtest.Eventually(b, 15*time.Minute, "4 Ready nodes", func() error {
		nodes, err := first.Try("kubectl --kubeconfig /etc/kubernetes/admin.conf --request-timeout 5s get nodes")
		if err == nil && strings.Count(nodes, " Ready ") != len(plan.instances) {
			return fmt.Errorf("there are:\n%s", nodes)
		}
		return err
	})
	return time.Since(began)
}
