package pemfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCertificates(t *testing.T) {
	const certificate = "-----BEGIN CERTIFICATE-----\nAAEC\n-----END CERTIFICATE-----\n"
	key := strings.ReplaceAll(certificate, "CERTIFICATE", "PRIVATE KEY")
	windows := "\ufeff" + strings.ReplaceAll(certificate, "\n", "\r\n")
	for name, test := range map[string]struct{ content, want, problem string }{
		"joined files from Windows": {content: windows + windows, want: certificate + certificate},
		"a key is left out":         {content: key + "a comment\n" + certificate, want: certificate},
		"only a key":                {content: key, problem: "holds no PEM certificate"},
		"too large":                 {content: certificate + strings.Repeat("\n", maxSize), problem: "larger than 4 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "ca.pem")
			if err := os.WriteFile(path, []byte(test.content), 0o600); err != nil {
				t.Fatal(err)
			}
			got, err := Certificates(path)
			if got != test.want || (err == nil) != (test.problem == "") || (err != nil && !strings.Contains(err.Error(), test.problem)) {
				t.Errorf("got %q, %v; want %q, %q", got, err, test.want, test.problem)
			}
		})
	}
}
