package pki

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"golang.org/x/tools/txtar"
)

// Keys travel as a text archive, which a node splits with awk: a first line with the
// format version, then each file under a line "-- NAME --", named as kubeadm names it.
const (
	formatName         = "stoker-keys"
	formatVersion      = "1"
	serviceAccountFile = "sa.key"
)

func archive(files ...txtar.File) []byte {
	return txtar.Format(&txtar.Archive{Comment: []byte(formatName + " " + formatVersion + "\n"), Files: files})
}

// Marshal writes the bundle, private keys included, for a secret store.
func (b *Bundle) Marshal() []byte {
	var files []txtar.File
	for _, ca := range b.slots() {
		files = append(files, txtar.File{Name: ca.file + ".crt", Data: certificatePEM(ca.cert)}, txtar.File{Name: ca.file + ".key", Data: keyPEM(ca.key)})
	}
	return archive(append(files, txtar.File{Name: serviceAccountFile, Data: keyPEM(b.serviceAccount)})...)
}

// NodeKeys is the text from which a master takes the CAs. It equals Marshal's, so one stored secret serves both.
func (b *Bundle) NodeKeys() []byte { return b.Marshal() }

// Unmarshal reads what Marshal wrote.
func Unmarshal(data []byte) (*Bundle, error) {
	stored := txtar.Parse(data)
	header := strings.Fields(string(stored.Comment))
	if len(header) != 2 || header[0] != formatName {
		return nil, errors.New("the stored secret is not a cluster's CAs as stoker writes them")
	}
	if header[1] != formatVersion {
		return nil, fmt.Errorf("the stored CAs have format version %.8q, and this stoker reads version %s: upgrade stoker", header[1], formatVersion)
	}
	files := map[string][]byte{}
	for _, file := range stored.Files {
		files[file.Name] = file.Data
	}
	b, err := read(func(name string) ([]byte, error) {
		if data, ok := files[name]; ok {
			return data, nil
		}
		return nil, fmt.Errorf("%s is missing", name)
	})
	if err != nil {
		return nil, fmt.Errorf("the stored CAs are damaged: %w", err)
	}
	return b, nil
}

// LoadDir reads a user's own CAs in kubeadm's layout: ca, etcd/ca and front-proxy-ca, each
// as .crt and .key, and sa.key. It makes a service-account key if there is none.
func LoadDir(dir string, now time.Time) (*Bundle, error) {
	b, err := read(func(name string) ([]byte, error) {
		data, err := fs.ReadFile(os.DirFS(dir), name)
		if name == serviceAccountFile && errors.Is(err, fs.ErrNotExist) {
			key, err := ECDSAP256.generate()
			if err != nil {
				return nil, err
			}
			return keyPEM(key), nil
		}
		return bytes.TrimPrefix(data, []byte("\ufeff")), err
	})
	if err == nil {
		err = b.checkUsable(now)
	}
	if err != nil {
		return nil, fmt.Errorf("CA directory %s: %w", dir, err)
	}
	return b, nil
}

func (b *Bundle) checkUsable(now time.Time) error {
	slots := b.slots()
	for i, ca := range slots {
		if now.Before(ca.cert.NotBefore) || now.After(ca.cert.NotAfter) {
			return fmt.Errorf("%s.crt is valid only from %s to %s", ca.file, ca.cert.NotBefore.Format(time.RFC3339), ca.cert.NotAfter.Format(time.RFC3339))
		}
		for _, other := range slots[:i] {
			if bytes.Equal(ca.cert.RawSubjectPublicKeyInfo, other.cert.RawSubjectPublicKeyInfo) {
				return fmt.Errorf("%s.crt and %s.crt have the same key, so each would admit the other's clients: use three different CAs", other.file, ca.file)
			}
		}
	}
	return nil
}

func read(file func(name string) ([]byte, error)) (*Bundle, error) {
	b := &Bundle{}
	for _, ca := range b.slots() {
		if err := ca.read(file); err != nil {
			return nil, err
		}
	}
	var err error
	if b.serviceAccount, err = readKey(file, serviceAccountFile); err != nil {
		return nil, err
	}
	return b, nil
}

func (ca slot) read(file func(name string) ([]byte, error)) error {
	certText, err := file(ca.file + ".crt")
	if err != nil {
		return err
	}
	if ca.key, err = readKey(file, ca.file+".key"); err != nil {
		return err
	}
	pair, err := tls.X509KeyPair(certText, keyPEM(ca.key))
	if err != nil {
		return fmt.Errorf("%s.crt and %[1]s.key: %w", ca.file, err)
	}
	ca.cert = pair.Leaf
	switch {
	case len(pair.Certificate) > 1:
		return fmt.Errorf("%s.crt holds %d certificates: keep only the CA's own, or the cluster would trust all that its issuers sign", ca.file, len(pair.Certificate))
	case !ca.cert.IsCA || ca.cert.KeyUsage != 0 && ca.cert.KeyUsage&x509.KeyUsageCertSign == 0:
		return fmt.Errorf("%s.crt is not a CA certificate", ca.file)
	}
	return nil
}

var keyParsers = map[string]func(der []byte) (any, error){
	"PRIVATE KEY":     x509.ParsePKCS8PrivateKey,
	"RSA PRIVATE KEY": func(der []byte) (any, error) { return x509.ParsePKCS1PrivateKey(der) },
	"EC PRIVATE KEY":  func(der []byte) (any, error) { return x509.ParseECPrivateKey(der) },
}

func readKey(file func(name string) ([]byte, error), name string) (crypto.Signer, error) {
	data, err := file(name)
	if err != nil {
		return nil, err
	}
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		if parse := keyParsers[block.Type]; parse != nil {
			switch key, err := parse(block.Bytes); key.(type) {
			case *rsa.PrivateKey, *ecdsa.PrivateKey:
				if err == nil {
					return key.(crypto.Signer), nil
				}
			}
		}
	}
	return nil, fmt.Errorf("%s holds no unencrypted RSA or ECDSA key in PEM", name)
}

func certificatePEM(cert *x509.Certificate) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert.Raw})
}

func keyPEM(key crypto.Signer) []byte {
	der, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		panic(err) // Only RSA and ECDSA keys get here, and those always marshal.
	}
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})
}
