// Package pki makes and reads a cluster's certificate authorities, and signs with them.
package pki

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509/pkix"
	"fmt"
	"time"

	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// KeyType is a kind of key, under kubeadm's name for it.
type KeyType string

// The key types.
const (
	ECDSAP256 KeyType = "ECDSA-P256"
	RSA2048   KeyType = "RSA-2048"
	RSA3072   KeyType = "RSA-3072"
	RSA4096   KeyType = "RSA-4096"
)

// Settings shape a cluster's certificates.
type Settings struct {
	Subject      pkix.Name
	KeyType      KeyType
	CAValidity   time.Duration
	CertValidity time.Duration
	// RenewBefore is how long before its end a certificate is due for renewal.
	RenewBefore time.Duration
}

// SettingsFrom reads the settings from normalized labels.
func SettingsFrom(labels label.Set) Settings {
	s := Settings{
		Subject:    label.CASubject.Get(labels),
		KeyType:    KeyType(label.PKIKeyType.Get(labels)),
		CAValidity: label.CAValidity.Get(labels),
	}
	s.CertValidity, s.RenewBefore = label.CertLifetime(labels)
	return s
}

func (t KeyType) generate() (crypto.Signer, error) {
	switch t {
	case ECDSAP256:
		return ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	case RSA2048:
		return rsa.GenerateKey(rand.Reader, 2048)
	case RSA3072:
		return rsa.GenerateKey(rand.Reader, 3072)
	case RSA4096:
		return rsa.GenerateKey(rand.Reader, 4096)
	}
	return nil, fmt.Errorf("unknown key type %q", t)
}
