package pki

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"golang.org/x/tools/txtar"
)

// The sample stands for what clusters have stored, so it is never rewritten. Its keys guard nothing.
func TestVersion1StaysReadable(t *testing.T) {
	stored := must(os.ReadFile("testdata/keys-v1.txt"))
	b := must(Unmarshal(stored))
	if !bytes.Equal(b.Marshal(), stored) || b.etcd.cert.Subject.CommonName != "kubernetes etcd" {
		t.Errorf("the sample reads as %s", b.etcd.cert.Subject)
	}
	for want, damaged := range map[string][]byte{
		"upgrade stoker":      bytes.Replace(stored, []byte("keys 1"), []byte("keys 2"), 1),
		"not a cluster's CAs": []byte("{}"),
		"sa.key is missing":   bytes.Replace(stored, []byte("sa.key"), []byte("other"), 1),
		"sa.key holds no":     stored[:len(stored)-40],
	} {
		_, err := Unmarshal(damaged)
		wantError(t, err, want)
	}
}

func loadEdited(t *testing.T, b *Bundle, at time.Time, edit func(files map[string][]byte)) (*Bundle, error) {
	t.Helper()
	files, dir := map[string][]byte{}, t.TempDir()
	for _, file := range txtar.Parse(b.Marshal()).Files {
		files[file.Name] = file.Data
	}
	edit(files)
	if err := os.Mkdir(filepath.Join(dir, "etcd"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return LoadDir(dir, at)
}

func TestLoadDirReadsFilesAsUsersHaveThem(t *testing.T) {
	b := newBundle(nil)
	got, err := loadEdited(t, b, now, func(files map[string][]byte) {
		files["ca.crt"] = append([]byte("\ufeff"), bytes.ReplaceAll(files["ca.crt"], []byte("\n"), []byte("\r\n"))...)
		// This is what `openssl ecparam -genkey` writes.
		files["ca.key"] = append(pem.EncodeToMemory(&pem.Block{Type: "EC PARAMETERS", Bytes: []byte{6}}),
			pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: must(x509.MarshalECPrivateKey(b.kubernetes.key.(*ecdsa.PrivateKey)))})...)
	})
	if err != nil || !bytes.Equal(got.Marshal(), b.Marshal()) {
		t.Errorf("got other CAs, or %v", err)
	}
	got, err = loadEdited(t, b, now, func(files map[string][]byte) { delete(files, "sa.key") })
	if err != nil || got.serviceAccount == nil {
		t.Errorf("no service-account key was made: %v", err)
	}
}

func TestLoadDirRefuses(t *testing.T) {
	b := newBundle(nil)
	admin := must(b.Admin(now, time.Hour))
	for want, edit := range map[string]func(f map[string][]byte){
		"etcd/ca.key":    func(f map[string][]byte) { delete(f, "etcd/ca.key") },
		"does not match": func(f map[string][]byte) { f["ca.key"] = f["sa.key"] },
		"no unencrypted": func(f map[string][]byte) {
			f["ca.key"] = bytes.ReplaceAll(f["ca.key"], []byte(" PRIV"), []byte(" ENCRYPTED PRIV"))
		},
		"holds 2 certificates": func(f map[string][]byte) { f["ca.crt"] = slices.Concat(f["ca.crt"], f["etcd/ca.crt"]) },
		"three different CAs":  func(f map[string][]byte) { f["etcd/ca.crt"], f["etcd/ca.key"] = f["ca.crt"], f["ca.key"] },
		"not a CA":             func(f map[string][]byte) { f["ca.crt"], f["ca.key"] = certificatePEM(admin.cert), keyPEM(admin.key) },
	} {
		_, err := loadEdited(t, b, now, edit)
		wantError(t, err, want)
	}
	_, err := loadEdited(t, b, now.AddDate(11, 0, 0), func(map[string][]byte) {})
	wantError(t, err, "ca.crt is valid only from")
}
