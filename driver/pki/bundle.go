package pki

import (
	"crypto"
	"crypto/rand"
	"crypto/x509"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// clockSkew is how far a node's clock may be behind, or ahead of, the clock that signs.
const clockSkew = time.Hour

// Bundle holds a cluster's three CAs and its service-account key. It prints without them.
type Bundle struct {
	kubernetes, etcd, frontProxy authority
	serviceAccount               crypto.Signer
}

type authority struct {
	cert *x509.Certificate
	key  crypto.Signer
}

// slot is one of a bundle's CAs, with its place in kubeadm's layout.
type slot struct {
	*authority
	file, nameSuffix string
}

func (b *Bundle) slots() []slot {
	return []slot{{&b.kubernetes, "ca", ""}, {&b.etcd, "etcd/ca", " etcd"}, {&b.frontProxy, "front-proxy-ca", " front-proxy"}}
}

// Generate makes a new bundle.
func Generate(s Settings, now time.Time) (*Bundle, error) {
	b := &Bundle{}
	var group errgroup.Group
	for _, slot := range b.slots() {
		group.Go(func() error { return slot.generate(s, now) })
	}
	group.Go(func() (err error) {
		b.serviceAccount, err = s.KeyType.generate()
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("generate the cluster's CAs: %w", err)
	}
	return b, nil
}

func (ca slot) generate(s Settings, now time.Time) (err error) {
	if ca.key, err = s.KeyType.generate(); err != nil {
		return err
	}
	template := &x509.Certificate{
		Subject:   s.Subject,
		NotBefore: now.Add(-clockSkew), NotAfter: now.Add(s.CAValidity),
		KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageCRLSign | x509.KeyUsageDigitalSignature,
		IsCA:     true, BasicConstraintsValid: true,
	}
	template.Subject.CommonName += ca.nameSuffix
	der, err := x509.CreateCertificate(rand.Reader, template, template, ca.key.Public(), ca.key)
	if err != nil {
		return err
	}
	ca.cert, err = x509.ParseCertificate(der)
	return err
}

// CACertificate returns the Kubernetes CA's certificate in PEM.
func (b *Bundle) CACertificate() []byte { return certificatePEM(b.kubernetes.cert) }

// Expiry is when the first of the three CAs ends.
func (b *Bundle) Expiry() time.Time {
	return slices.MinFunc([]time.Time{b.kubernetes.cert.NotAfter, b.etcd.cert.NotAfter, b.frontProxy.cert.NotAfter}, time.Time.Compare)
}

// Format keeps the keys out of logs and errors, whatever the verb.
func (Bundle) Format(f fmt.State, _ rune) { _, _ = fmt.Fprint(f, "[cluster CAs]") }
