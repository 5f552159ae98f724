package fragments

import (
	"errors"
	"io/fs"
	"strings"
)

// CABundlePath is where a node keeps Node.CABundle.
const CABundlePath = "/etc/stoker/cloud-ca.pem"

const unitDir = "/etc/systemd/system/"

// payload is a node's files and units, which both formats write.
type payload struct {
	view  view
	files []File
	// enabled names the units that start at boot.
	enabled []string
	err     error
}

func (n Node) payload() (*payload, error) {
	p := &payload{view: view{n}}
	var values strings.Builder
	for _, value := range n.values() {
		values.WriteString(string(value) + "=" + value.Placeholder() + "\n")
	}
	p.files = []File{{Path: ValuesPath, Mode: 0o600, Content: values.String()}}

	p.add("/etc/stoker/settings", 0o644, "settings")
	p.add("/etc/stoker/certificates", 0o644, "certificates")
	p.add("/etc/stoker/kubeadm-join.yaml.in", 0o600, "kubeadm-join.yaml")
	p.scripts("lib.sh", "boot", "issue.sh", "cert-refresh")
	p.units("stoker-metadata-guard.service", "stoker-boot.service", "cert-refresh.service", "cert-refresh.timer")
	if n.Master {
		p.addControlPlane()
	} else {
		p.scripts("worker.sh")
	}
	if n.EtcdVolume || n.ContainerVolume {
		p.scripts("mount-volumes")
	}
	if n.CABundle != "" {
		p.files = append(p.files, File{Path: CABundlePath, Mode: 0o644, Content: n.CABundle})
	}
	if p.view.proxied() {
		p.add("/etc/stoker/proxy.env.in", 0o600, "proxy.env")
		p.add(unitDir+p.view.RuntimeName()+".service.d/stoker-proxy.conf", 0o644, "proxy.conf")
	}
	p.addRegistries()
	return p, p.err
}

func (p *payload) addControlPlane() {
	p.scripts("master.sh", "control-plane.sh")
	p.add("/etc/stoker/kubeadm-init.yaml.in", 0o600, "kubeadm-init.yaml")
	if p.view.ControlPlane.Audit {
		p.add(AuditPolicyPath, 0o644, "audit-policy.yaml")
	}
	if p.view.HAProxy != nil {
		p.scripts("haproxy")
		p.add("/etc/stoker/haproxy.cfg.in", 0o644, "haproxy.cfg")
		p.add("/etc/stoker/keepalived.conf.in", 0o644, "keepalived.conf")
		p.add("/etc/sysctl.d/90-stoker-haproxy.conf", 0o644, "haproxy-sysctl.conf")
		p.units("stoker-haproxy-sync.service", "stoker-haproxy-sync.timer")
	}
}

func (p *payload) addRegistries() {
	runtime := p.view.Runtime
	if runtime.Docker {
		if runtime.Mirror != "" || runtime.InsecureRegistry != "" {
			p.add("/etc/docker/daemon.json", 0o644, "docker.json")
		}
		return
	}
	hosts := func(registry string) string { return "/etc/containerd/certs.d/" + registry + "/hosts.toml" }
	// Before 1.7, containerd knows no _default.
	for _, registry := range []string{"_default", "docker.io", "registry.k8s.io"} {
		if runtime.Mirror != "" && registry != runtime.InsecureRegistry {
			p.add(hosts(registry), 0o644, "mirror.toml")
		}
	}
	if runtime.InsecureRegistry != "" {
		p.add(hosts(runtime.InsecureRegistry), 0o644, "insecure-registry.toml")
	}
}

func (p *payload) add(path string, mode fs.FileMode, asset string) {
	content, err := p.view.render(asset)
	p.err = errors.Join(p.err, err)
	p.files = append(p.files, File{Path: path, Mode: mode, Content: content})
}

// scripts go to /opt, which is writable on Flatcar too. A name with .sh is a library.
func (p *payload) scripts(names ...string) {
	for _, name := range names {
		mode := fs.FileMode(0o755)
		if strings.HasSuffix(name, ".sh") {
			mode = 0o644
		}
		p.add("/opt/stoker/"+name, mode, name)
	}
}

func (p *payload) units(names ...string) {
	for _, name := range names {
		p.add(unitDir+name, 0o644, name)
		if strings.Contains(p.files[len(p.files)-1].Content, "[Install]") {
			p.enabled = append(p.enabled, name)
		}
	}
}
