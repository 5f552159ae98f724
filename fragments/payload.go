package fragments

import (
	"errors"
	"io/fs"
	"strings"
)

// CABundlePath is where a node keeps Node.CABundle.
const CABundlePath = "/etc/stoker/cloud-ca.pem"

const unitDir = "/etc/systemd/system/"

// payload is what both formats write: the values, the units that start at boot, and an archive of all
// other files, which stoker-boot.service unpacks. Compressed one by one, they would not fit EC2's 16 KB.
type payload struct {
	view   view
	values string
	units  []unit
	files  []File
	err    error
}

type unit struct {
	name, content string
}

func (u unit) enabled() bool { return strings.Contains(u.content, "[Install]") }

// userData joins a written document with the readable form of what it holds.
func (p *payload) userData(text string) UserData {
	files := []File{{Path: ValuesPath, Mode: 0o600, Content: p.values}}
	for _, u := range p.units {
		files = append(files, File{Path: unitDir + u.name, Mode: 0o644, Content: u.content})
	}
	return UserData{Text: text, Values: p.view.values(), Files: append(files, p.files...)}
}

func (n Node) payload() (*payload, error) {
	p := &payload{view: view{n}}
	for _, value := range n.values() {
		p.values += string(value) + "=" + value.Placeholder() + "\n"
	}
	p.add("/etc/stoker/settings", 0o644, "settings")
	p.add("/etc/stoker/certificates", 0o644, "certificates")
	p.add("/etc/stoker/kubeadm-join.yaml.in", 0o600, "kubeadm-join.yaml")
	p.add("/etc/stoker/join.conf.in", 0o644, "join.conf")
	p.addScripts("lib.sh", "boot", "issue.sh", "cert-refresh")
	p.add(unitDir+"stoker-metadata-guard.service", 0o644, "stoker-metadata-guard.service")
	p.addUnits("stoker-boot.service", "cert-refresh.service", "cert-refresh.timer")
	if n.Master {
		p.addControlPlane()
	} else {
		p.addScripts("worker.sh", "sign-worker.sh")
	}
	if n.EtcdVolume || n.ContainerVolume {
		p.addScripts("mount-volumes")
	}
	if n.CABundle != "" {
		p.files = append(p.files, File{Path: CABundlePath, Mode: 0o644, Content: n.CABundle})
		p.addScripts("trust-cloud")
	}
	if p.view.proxied() {
		p.add("/etc/stoker/proxy.env.in", 0o600, "proxy.env")
		p.add(unitDir+p.view.RuntimeName()+".service.d/stoker-proxy.conf", 0o644, "proxy.conf")
	}
	p.addRegistries()
	return p, p.err
}

func (p *payload) addControlPlane() {
	p.addScripts("master.sh", "control-plane.sh", "sign-local.sh")
	if signers := p.view.Certificates; signers.CFSSL != "" || signers.EtcdCFSSL != "" {
		p.addScripts("sign-cfssl.sh")
	}
	p.add("/etc/stoker/kubeadm-init.yaml.in", 0o600, "kubeadm-init.yaml")
	if p.view.ControlPlane.Audit {
		p.add(AuditPolicyPath, 0o644, "audit-policy.yaml")
	}
	if p.view.HAProxy != nil {
		p.addScripts("haproxy")
		p.add("/etc/stoker/haproxy.cfg.in", 0o644, "haproxy.cfg")
		p.add("/etc/stoker/keepalived.conf.in", 0o644, "keepalived.conf")
		p.add("/etc/sysctl.d/90-stoker-haproxy.conf", 0o644, "haproxy-sysctl.conf")
		p.addUnits("stoker-haproxy-sync.service", "stoker-haproxy-sync.timer")
	}
}

func (p *payload) addRegistries() {
	runtime := p.view.Runtime
	if runtime.Mirror == "" && runtime.InsecureRegistry == "" {
		return
	}
	if runtime.Docker {
		p.add("/etc/docker/daemon.json", 0o644, "docker.json")
		return
	}
	p.addScripts("use-registries")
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

// addScripts writes to /opt, which is writable on Flatcar too. A name with .sh is a library.
func (p *payload) addScripts(names ...string) {
	for _, name := range names {
		mode := fs.FileMode(0o755)
		if strings.HasSuffix(name, ".sh") {
			mode = 0o644
		}
		p.add("/opt/stoker/"+name, mode, name)
	}
}

func (p *payload) addUnits(names ...string) {
	for _, name := range names {
		content, err := p.view.render(name)
		p.err = errors.Join(p.err, err)
		p.units = append(p.units, unit{name, content})
	}
}
