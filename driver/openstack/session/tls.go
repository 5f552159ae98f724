package session

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"os"
	"path/filepath"
	"strings"

	"github.com/stoker-k8s/stoker/internal/pemfile"
)

// tls returns the TLS settings and the PEM text of the CA file.
func (c config) tls() (*tls.Config, string, error) {
	verify, err := c.boolean("verify", true)
	if err != nil {
		return nil, "", err
	}
	insecure, err := c.boolean("insecure", false)
	if err != nil {
		return nil, "", err
	}
	result := &tls.Config{MinVersion: tls.VersionTLS12, InsecureSkipVerify: insecure || !verify} //nolint:gosec // Only when the user asks.

	var bundle string
	if path := c.path("cacert"); path != "" {
		if bundle, err = pemfile.Certificates(path); err != nil {
			return nil, "", c.errorf("%s: %w", c.spell("cacert"), err)
		}
		result.RootCAs = x509.NewCertPool()
		if !result.RootCAs.AppendCertsFromPEM([]byte(bundle)) {
			return nil, "", c.errorf("%s: %s holds no certificate that can be parsed", c.spell("cacert"), path)
		}
	}
	if path := c.path("cert"); path != "" {
		pair, err := tls.LoadX509KeyPair(path, cmp.Or(c.path("key"), path))
		if err != nil {
			return nil, "", c.errorf("client certificate %s: %w", path, err)
		}
		result.Certificates = []tls.Certificate{pair}
	}
	return result, bundle, nil
}

// path resolves a file setting. A relative path starts at the working directory, as for the
// openstack client, and failing that beside clouds.yaml.
func (c config) path(key string) string {
	path := c.get(key)
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if path == "" || filepath.IsAbs(path) || exists(path) {
		return path
	}
	if beside := filepath.Join(c.dir, path); exists(beside) {
		return beside
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
