package pki

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"
	"gopkg.in/yaml.v3"

	"github.com/stoker-k8s/stoker/templates/spec/label"
)

var now = time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newBundle(labels label.Set) *Bundle { return must(Generate(SettingsFrom(labels), now)) }

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("want an error with %q, got %v", want, err)
	}
}

func verifies(cert *x509.Certificate, ca authority, at time.Time, usage x509.ExtKeyUsage) bool {
	roots := x509.NewCertPool()
	roots.AddCert(ca.cert)
	_, err := cert.Verify(x509.VerifyOptions{Roots: roots, CurrentTime: at, KeyUsages: []x509.ExtKeyUsage{usage}})
	return err == nil
}

func TestGenerateFollowsTheLabels(t *testing.T) {
	labels := label.Set{"ca_subject": "/O=Example/CN=web", "pki_key_type": "RSA-2048", "ca_validity": "1000h", "cert_renew_before": "100h"}
	if s := SettingsFrom(labels); s.CertValidity != 1000*time.Hour || s.RenewBefore != 100*time.Hour {
		t.Errorf("settings: %+v", s)
	}
	b := newBundle(labels)
	for i, want := range []string{"CN=web,O=Example", "CN=web etcd,O=Example", "CN=web front-proxy,O=Example"} {
		if cert := b.slots()[i].cert; cert.Subject.String() != want || cert.PublicKey.(*rsa.PublicKey).N.BitLen() != 2048 {
			t.Errorf("got %s, want %s", cert.Subject, want)
		}
	}
	if !b.Expiry().Equal(now.Add(1000 * time.Hour)) {
		t.Errorf("the CAs end at %s", b.Expiry())
	}
}

func TestJoinCredential(t *testing.T) {
	b := newBundle(nil)
	files := txtar.Parse(must(base64.StdEncoding.DecodeString(must(b.JoinCredential(now, time.Hour))))).Files
	if len(files) != 3 || !bytes.Equal(files[0].Data, b.CACertificate()) {
		t.Fatalf("%d files, the first of which is %s", len(files), files[0].Name)
	}
	cert := must(tls.X509KeyPair(files[1].Data, files[2].Data)).Leaf
	if !slices.Equal(cert.Subject.Organization, []string{"system:bootstrappers:kubeadm:default-node-token"}) {
		t.Errorf("the subject is %s", cert.Subject)
	}
	for skew, want := range map[time.Duration]bool{-30 * time.Minute: true, 90 * time.Minute: true, 3 * time.Hour: false} {
		if verifies(cert, b.kubernetes, now.Add(skew), x509.ExtKeyUsageClientAuth) != want {
			t.Errorf("after %s: valid is not %t", skew, want)
		}
	}
	if verifies(cert, b.etcd, now, x509.ExtKeyUsageClientAuth) || verifies(cert, b.kubernetes, now, x509.ExtKeyUsageServerAuth) {
		t.Error("the credential is good for etcd or for a server")
	}
}

func TestF16KubeconfigSaysWhenItEnds(t *testing.T) {
	b := newBundle(label.Set{"ca_validity": "100h"})
	for ttl, want := range map[time.Duration]time.Duration{time.Hour: time.Hour, 200 * time.Hour: 100 * time.Hour} {
		text, expiry, err := b.Kubeconfig("007", "https://192.0.2.1:6443", now, ttl)
		if err != nil || !expiry.Equal(now.Add(want)) {
			t.Fatalf("ttl %s: %s, %v", ttl, expiry, err)
		}
		var config struct {
			Context any `yaml:"current-context"`
			Users   []struct{ User map[string]string }
		}
		if err := yaml.Unmarshal(text, &config); err != nil || config.Context != "007" {
			t.Fatalf("context %v: %v", config.Context, err)
		}
		field := func(name string) []byte { return must(base64.StdEncoding.DecodeString(config.Users[0].User[name])) }
		cert := must(tls.X509KeyPair(field("client-certificate-data"), field("client-key-data"))).Leaf
		if !cert.NotAfter.Equal(expiry) || cert.Subject.String() != "CN=admin,O=kubeadm:cluster-admins" {
			t.Errorf("%s until %s", cert.Subject, cert.NotAfter)
		}
	}
	_, _, err := b.Kubeconfig("web", "", now.Add(101*time.Hour), time.Hour)
	wantError(t, err, "CA expired on 2026-01-06")
}

func TestSignCSR(t *testing.T) {
	b, key := newBundle(nil), must(ECDSAP256.generate())
	request := func(r x509.CertificateRequest) []byte {
		return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: must(x509.CreateCertificateRequest(rand.Reader, &r, key))})
	}
	sign := func(csr []byte) *x509.Certificate {
		return must(tls.X509KeyPair(must(b.SignCSR(csr, now, time.Hour)), keyPEM(key))).Leaf
	}
	asksForCA := pkix.Extension{Id: []int{2, 5, 29, 19}, Value: []byte{0x30, 3, 1, 1, 0xff}}
	csr := request(x509.CertificateRequest{Subject: pkix.Name{CommonName: "ci"}, ExtraExtensions: []pkix.Extension{asksForCA}})
	client := sign([]byte("\ufeff" + strings.ReplaceAll(string(csr), "\n", "\r\n")))
	if client.IsCA || client.Subject.CommonName != "ci" || !verifies(client, b.kubernetes, now, x509.ExtKeyUsageClientAuth) ||
		verifies(client, b.kubernetes, now, x509.ExtKeyUsageServerAuth) {
		t.Errorf("%s: CA %t, usages %v", client.Subject, client.IsCA, client.ExtKeyUsage)
	}
	if server := sign(request(x509.CertificateRequest{DNSNames: []string{"hook.example.com"}})); server.VerifyHostname("hook.example.com") != nil ||
		!verifies(server, b.kubernetes, now, x509.ExtKeyUsageServerAuth) {
		t.Errorf("names %v, usages %v", server.DNSNames, server.ExtKeyUsage)
	}

	forged, _ := pem.Decode(csr)
	forged.Bytes = bytes.Replace(forged.Bytes, []byte("\x02ci"), []byte("\x02cd"), 1)
	for want, csr := range map[string][]byte{
		"no CERTIFICATE REQUEST": b.CACertificate(), "damaged": pem.EncodeToMemory(forged), "no common name": request(x509.CertificateRequest{}),
	} {
		_, err := b.SignCSR(csr, now, time.Hour)
		wantError(t, err, want)
	}
}

func TestKeysDoNotPrint(t *testing.T) {
	b := newBundle(nil)
	if got := fmt.Sprintf("%+v %#v %v", b, *b, must(b.Admin(now, time.Hour))); got != "[cluster CAs] [cluster CAs] [client certificate]" {
		t.Error(got)
	}
}

func BenchmarkGenerate(b *testing.B) {
	for _, keyType := range []KeyType{ECDSAP256, RSA2048} {
		b.Run(string(keyType), func(b *testing.B) {
			for b.Loop() {
				newBundle(label.Set{"pki_key_type": string(keyType)})
			}
		})
	}
}
