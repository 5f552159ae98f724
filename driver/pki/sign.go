package pki

import (
	"bytes"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/tools/txtar"
)

// The groups that kubeadm binds to roles.
const (
	// adminGroup, unlike system:masters, can be locked out by deleting its binding.
	adminGroup = "kubeadm:cluster-admins"
	joinGroup  = "system:bootstrappers:kubeadm:default-node-token"
)

const minRSABits = 2048

// Credential is a client certificate with its key. It prints without the key.
type Credential struct {
	cert *x509.Certificate
	key  crypto.Signer
}

// Expiry is when the certificate ends.
func (c Credential) Expiry() time.Time { return c.cert.NotAfter }

// TLS returns the credential for a TLS client.
func (c Credential) TLS() tls.Certificate {
	return tls.Certificate{Certificate: [][]byte{c.cert.Raw}, PrivateKey: c.key, Leaf: c.cert}
}

// Format keeps the key out of logs and errors, whatever the verb.
func (Credential) Format(f fmt.State, _ rune) { _, _ = fmt.Fprint(f, "[client certificate]") }

// Admin signs a cluster administrator's certificate. Like all that a bundle signs, it ends with the CA at the latest.
func (b *Bundle) Admin(now time.Time, ttl time.Duration) (Credential, error) {
	return b.client("admin", adminGroup, now, ttl)
}

// JoinCredential returns what a node needs to join within ttl, in base64: the CA's
// certificate, and a client certificate that may only read kubeadm's settings and ask for a node's identity.
func (b *Bundle) JoinCredential(now time.Time, ttl time.Duration) (string, error) {
	c, err := b.client("stoker-join", joinGroup, now, ttl+clockSkew)
	if err != nil {
		return "", err
	}
	return base64.StdEncoding.EncodeToString(archive(
		txtar.File{Name: "ca.crt", Data: b.CACertificate()},
		txtar.File{Name: "join.crt", Data: certificatePEM(c.cert)},
		txtar.File{Name: "join.key", Data: keyPEM(c.key)},
	)), nil
}

func (b *Bundle) client(user, group string, now time.Time, ttl time.Duration) (Credential, error) {
	keyType := ECDSAP256
	if _, ok := b.kubernetes.key.(*rsa.PrivateKey); ok {
		keyType = RSA2048
	}
	key, err := keyType.generate()
	if err != nil {
		return Credential{}, err
	}
	cert, err := b.kubernetes.sign(&x509.Certificate{Subject: pkix.Name{CommonName: user, Organization: []string{group}}}, key.Public(), now, ttl)
	return Credential{cert, key}, err
}

// SignCSR signs a PEM certificate request with the Kubernetes CA and returns a PEM client
// certificate. A request with host names or addresses gets one that is also good for a server.
// No other extension is taken from the request.
func (b *Bundle) SignCSR(csrPEM []byte, now time.Time, ttl time.Duration) ([]byte, error) {
	csr, err := parseCSR(csrPEM)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{RawSubject: csr.RawSubject, DNSNames: csr.DNSNames, IPAddresses: csr.IPAddresses}
	if len(csr.DNSNames)+len(csr.IPAddresses) > 0 {
		template.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
	} else if csr.Subject.CommonName == "" {
		return nil, errors.New("the certificate request has no common name, which Kubernetes takes as the user's name")
	}
	cert, err := b.kubernetes.sign(template, csr.PublicKey, now, ttl)
	if err != nil {
		return nil, err
	}
	return certificatePEM(cert), nil
}

func parseCSR(text []byte) (*x509.CertificateRequest, error) {
	block, rest := pem.Decode(bytes.TrimPrefix(text, []byte("\ufeff")))
	for block != nil && !strings.HasSuffix(block.Type, "CERTIFICATE REQUEST") {
		block, rest = pem.Decode(rest)
	}
	if block == nil {
		return nil, errors.New("found no CERTIFICATE REQUEST in PEM; `openssl req -new` makes one")
	}
	csr, err := x509.ParseCertificateRequest(block.Bytes)
	if err == nil {
		err = csr.CheckSignature()
	}
	if err != nil {
		return nil, fmt.Errorf("the certificate request is damaged: %w", err)
	}
	if key, ok := csr.PublicKey.(*rsa.PublicKey); ok && key.N.BitLen() < minRSABits {
		return nil, fmt.Errorf("the certificate request has an RSA key of %d bits; use at least %d", key.N.BitLen(), minRSABits)
	}
	return csr, nil
}

func (ca authority) sign(template *x509.Certificate, key crypto.PublicKey, now time.Time, ttl time.Duration) (*x509.Certificate, error) {
	if ttl <= 0 {
		return nil, fmt.Errorf("a certificate cannot be valid for %s", ttl)
	}
	if !now.Before(ca.cert.NotAfter) {
		return nil, fmt.Errorf("the cluster's CA expired on %s", ca.cert.NotAfter.Format(time.RFC3339))
	}
	template.NotBefore, template.NotAfter = now.Add(-clockSkew), now.Add(min(ttl, ca.cert.NotAfter.Sub(now)))
	template.KeyUsage = x509.KeyUsageDigitalSignature
	if _, ok := key.(*rsa.PublicKey); ok {
		template.KeyUsage |= x509.KeyUsageKeyEncipherment
	}
	template.ExtKeyUsage = append(template.ExtKeyUsage, x509.ExtKeyUsageClientAuth)
	template.BasicConstraintsValid = true
	der, err := x509.CreateCertificate(rand.Reader, template, ca.cert, key, ca.key)
	if err != nil {
		return nil, fmt.Errorf("sign a certificate: %w", err)
	}
	return x509.ParseCertificate(der)
}
