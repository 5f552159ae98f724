//go:build functional

package functional

import (
	"fmt"
	"net"
	"os/exec"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/stoker-k8s/stoker/driver/pki"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
	"github.com/stoker-k8s/stoker/internal/nodetest"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

const (
	hashMasterFiles = "find /etc/kubernetes -type f | sort | xargs sha256sum"
	// describeMasterFiles prints what a renewal must keep.
	describeMasterFiles = `cd /etc/kubernetes; stat -c '%n %a' *.conf pki/*.* pki/etcd/*; grep -v -- -data: *.conf
		for f in pki/*.crt pki/etcd/*.crt; do openssl x509 -in $f -noout -subject -issuer -ext subjectAltName,extendedKeyUsage | tr , '\n' | tr -d ' ' | sort -u; done`
)

// certifiedMaster has the certificates and kubeconfigs that the real kubeadm makes. Restarts are left out.
func certifiedMaster(t *testing.T, labels label.Set) *sandbox {
	t.Helper()
	c := nodetest.Variant{Labels: labels}.Cluster(t)
	s := newSandbox(t, c, c.Masters(), nodetest.Values())
	bundle, err := pki.Generate(pki.SettingsFrom(c.Labels), time.Now())
	labtest.Check(t, err)
	for _, file := range txtar.Parse(bundle.NodeKeys()).Files {
		s.write("/etc/kubernetes/pki/"+file.Name, 0o600, string(file.Data))
	}
	s.write("/opt/stoker/control-plane.sh", 0o644, "restart_control_plane() { echo restarted; }\n")
	s.write("/etc/ssl/certs/ca-certificates.crt", 0o644, "")
	s.must(`. /opt/stoker/lib.sh; mkdir -p $STATE; KUBE_VERSION=$(kubeadm version -o short) INSTANCE_ID=
		render kubeadm-init.yaml | sed "/^kind: ClusterConfiguration/a certificatesDir: $PKI" >config.yaml
		kubeadm init phase certs all --config config.yaml
		for name in admin scheduler controller-manager; do kubeadm init phase kubeconfig $name --config config.yaml --kubeconfig-dir $K8S; done`)
	return s
}

func TestFragmentsRefreshWaitsForItsWindow(t *testing.T) {
	for _, keyType := range []string{"ECDSA-P256", "RSA-2048"} {
		s := certifiedMaster(t, label.Set{"cert_validity": "1000h", "cert_renew_before": "100h", "pki_key_type": keyType, "api_server_cert_sans": "*.example.com,2001:db8::1"})
		files, shape := s.must(hashMasterFiles), s.must(describeMasterFiles)
		s.stub("date", `[[ $* != +%s ]] || set -- -d "+$HOURS hours" +%s; exec /usr/bin/date "$@"`)
		if out := s.must("HOURS=899 /opt/stoker/cert-refresh"); out != "" || s.must(hashMasterFiles) != files {
			t.Errorf("with 101 hours left: %s", out)
		}
		if out := s.must("HOURS=901 /opt/stoker/cert-refresh"); !strings.HasSuffix(out, "restarted") {
			t.Errorf("with 99 hours left: %s", out)
		}
		for line := range strings.Lines(s.must(hashMasterFiles)) {
			if lasting := strings.Contains(line, "ca.") || strings.Contains(line, "/sa."); strings.Contains(files, strings.TrimSpace(line)) != lasting {
				t.Errorf("the wrong files changed: %s", line)
			}
		}
		if got := s.must(describeMasterFiles); got != shape {
			t.Errorf("the renewal changed\n%s\ninto\n%s", shape, got)
		}
		s.must("cd /etc/kubernetes/pki; openssl x509 -in apiserver.crt -checkend 3599000 && ! openssl x509 -in apiserver.crt -checkend 3601000")
	}
}

// The server is set up as docs/certificates.md advises: it signs only for a master's client certificate.
func TestFragmentsRefreshChecksWhatCFSSLSigns(t *testing.T) {
	for _, test := range []struct{ ca, usages, want string }{
		{"ca", `"server auth", "client auth"`, "restarted"},
		{"etcd/ca", `"server auth", "client auth"`, "is not good for serverAuth"},
		{"ca", `"server auth"`, "is not good for clientAuth"},
	} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		labtest.Check(t, err)
		labtest.Check(t, listener.Close())
		address := listener.Addr().(*net.TCPAddr)
		s := certifiedMaster(t, label.Set{"cfssl_url": "https://" + address.String()})
		s.write("/cfssl.json", 0o644, `{"signing": {"default": {"expiry": "1000h", "usages": ["signing", `+test.usages+`]}}}`)
		s.must("cp -r /etc/kubernetes/pki server")
		server := exec.CommandContext(t.Context(), "cfssl", "serve", "-address", "127.0.0.1", "-port", fmt.Sprint(address.Port), "-config", "../cfssl.json",
			"-ca", test.ca+".crt", "-ca-key", test.ca+".key", "-tls-cert", "apiserver.crt", "-tls-key", "apiserver.key",
			"-mutual-tls-ca", "ca.crt", "-mutual-tls-cn", "^kube-apiserver-kubelet-client$")
		server.Dir = s.root + "/server"
		labtest.Check(t, server.Start())
		t.Cleanup(func() { _ = server.Wait() })
		s.must(fmt.Sprintf("until (: </dev/tcp/127.0.0.1/%d); do sleep 0.2; done", address.Port))

		files := s.must(hashMasterFiles)
		out, err := s.try("/opt/stoker/cert-refresh --force")
		if unchanged := s.must(hashMasterFiles) == files; !strings.Contains(out, test.want) || unchanged != (err != nil) {
			t.Errorf("%+v: %v, files unchanged: %t\n%s", test, err, unchanged, out)
		}
	}
}
