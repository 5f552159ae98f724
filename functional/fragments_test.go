//go:build functional

package functional

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stoker-k8s/stoker/functional/internal/labtest"
	"github.com/stoker-k8s/stoker/internal/nodetest"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// Both formats hold the same files, which a unit test checks with Ignition's own library.
func TestFragmentsPassTheirToolsChecks(t *testing.T) {
	checkedScripts := map[string]bool{}
	for name, variant := range nodetest.Variants {
		c := variant.Cluster(t)
		for _, g := range c.NodeGroups {
			t.Run(name+"/"+string(g.Role), func(t *testing.T) {
				s := newSandbox(t, c, &g, nodetest.Values())
				s.write("/user-data", 0o600, s.userData)
				s.must("cloud-init schema --config-file user-data")
				checkKubeadmConfigs(s)
				checkUnits(s)
				if scripts := s.must("ls /opt/stoker/"); !checkedScripts[scripts] {
					checkedScripts[scripts] = true
					s.must("cd /opt/stoker/; shellcheck --external-sources ./*")
				}
				if file, ok := s.files["/etc/docker/daemon.json"]; ok && !json.Valid([]byte(file.Content)) {
					t.Errorf("daemon.json is not JSON:\n%s", file.Content)
				}
				if _, ok := s.files["/opt/stoker/haproxy"]; ok {
					checkHAProxyConfigs(s)
				}
			})
		}
	}
}

func checkKubeadmConfigs(s *sandbox) {
	s.t.Helper()
	s.write("/run/stoker/join.conf", 0o600, "")
	out := s.must(`. /opt/stoker/lib.sh; KUBE_VERSION=$(kubeadm version -o short) INSTANCE_ID=1f0e
		for file in /etc/stoker/kubeadm-*.in; do
			render "$(basename "$file" .in)" >config.yaml
			kubeadm config validate --config config.yaml
		done; [[ ! -e pwned ]]`)
	// kubeadm only warns of a field that it does not know in a component's configuration.
	if strings.Contains(out, "unknown field") || strings.Contains(out, "error") || !strings.HasSuffix(out, "ok") {
		s.t.Errorf("kubeadm says:\n%s", out)
	}
}

func checkUnits(s *sandbox) {
	s.t.Helper()
	// These stand for the image's units, to which the node adds drop-ins.
	for _, unit := range []string{"containerd", "docker", "kubelet"} {
		s.write("/etc/systemd/system/"+unit+".service", 0o644, "[Service]\nExecStart=/bin/true\n")
	}
	// systemd only warns of a setting that it cannot read.
	if out := s.must("systemd-analyze verify --recursive-errors=no --man=no /etc/systemd/system/*.{service,timer}"); strings.Contains(out, s.root) {
		s.t.Errorf("systemd says:\n%s", out)
	}
}

func checkHAProxyConfigs(s *sandbox) {
	s.t.Helper()
	out := s.must(`. /opt/stoker/lib.sh; mkdir -p /etc/haproxy/ssl; cd /etc/haproxy/ssl
		openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout key -out ca.crt 2>/dev/null
		cat ca.crt key >kubernetes.pem
		render haproxy.cfg >haproxy.cfg; haproxy -c -f haproxy.cfg
		INTERFACE=$(ls /sys/class/net | grep -vx lo | head -n 1) ROUTER_ID=6 render keepalived.conf >keepalived.conf; keepalived -t -f "$PWD/keepalived.conf"`)
	if strings.Contains(out, "WARNING") {
		s.t.Errorf("HAProxy says:\n%s", out)
	}
}

func TestFragmentsKubeProxyOptionsAreKubeadmsFields(t *testing.T) {
	c := nodetest.Variant{Labels: label.Set{"kubeproxy_options": `--bind-address=0.0.0.0 --config-sync-period=10m --conntrack-max-per-core=0
		--conntrack-min=1 --conntrack-tcp-be-liberal --conntrack-tcp-timeout-close-wait=1h --conntrack-tcp-timeout-established=24h
		--conntrack-udp-timeout=30s --conntrack-udp-timeout-stream=3m --detect-local-mode=NodeCIDR --feature-gates=AllAlpha=false
		--healthz-bind-address=0.0.0.0:10256 --iptables-localhost-nodeports=false --iptables-masquerade-bit=14 --iptables-min-sync-period=1s
		--iptables-sync-period=30s --ipvs-exclude-cidrs=192.0.2.0/24 --ipvs-min-sync-period=1s --ipvs-scheduler=lc --ipvs-strict-arp
		--ipvs-sync-period=30s --ipvs-tcp-timeout=1h --ipvs-tcpfin-timeout=1m --ipvs-udp-timeout=1m --kube-api-burst=20 --kube-api-qps=10
		--masquerade-all --metrics-bind-address=0.0.0.0:10249 --nodeport-addresses=primary --oom-score-adj=-900 --profiling --proxy-mode=ipvs -v=2`}}
	c.Labels["kubeproxy_options"] = strings.Join(strings.Fields(c.Labels["kubeproxy_options"]), " ")
	cluster := c.Cluster(t)
	checkKubeadmConfigs(newSandbox(t, cluster, cluster.Masters(), nodetest.Values()))
}

func TestFragmentsSchedulesMeanSomethingToSystemd(t *testing.T) {
	c := nodetest.Variant{}.Cluster(t)
	s := newSandbox(t, c, c.Workers(), nil)
	for _, text := range []string{
		"Daily", "weekly UTC", "semiannually", "Mon..Fri 03:00", "sunday", "Sat,Sun *-*-* 1:2:3", "*-*-01,15 02:30 utc", "*:0/15", "*:*:0/20", "01..06/2-1", "0/6:00", "02-29",
	} {
		labels, _, err := label.Normalize(label.Set{"cert_refresh_schedule": text})
		labtest.Check(t, err)
		s.must("systemd-analyze calendar '" + labels["cert_refresh_schedule"] + "' | grep 'Next elapse: .*20'")
	}
}
