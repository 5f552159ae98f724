package session

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"strings"
	"testing"

	"github.com/stoker-k8s/stoker/driver/openstack/internal/cloudtest"
	"github.com/stoker-k8s/stoker/driver/poll"
)

func TestF11PrivateCA(t *testing.T) {
	for name, test := range map[string]struct {
		settings, wantErr string
		clientAuth        tls.ClientAuthType
	}{
		"beside clouds.yaml": {settings: "cacert: ./ca.pem"},
		"in the home folder": {settings: "cacert: ~/conf/ca.pem"},
		"BOM and CRLF":       {settings: "cacert: windows.pem"},
		"with a key in it":   {settings: "cacert: both.pem"},
		"verify off":         {settings: "verify: False"},
		"client certificate": {settings: "cacert: ca.pem, cert: both.pem", clientAuth: tls.RequireAnyClientCert},
		"none":               {settings: "verify: true", wantErr: "set cacert to the file of the CA"},
		"unreadable":         {settings: "cacert: ./corp-ca.pem", wantErr: "cacert: open ./corp-ca.pem: no such file"},
		"not PEM":            {settings: "cacert: clouds.yaml", wantErr: "conf/clouds.yaml holds no PEM certificate"},
		"client key missing": {settings: "cert: ca.pem", wantErr: "client certificate conf/ca.pem"},
	} {
		t.Run(name, func(t *testing.T) {
			cloud := cloudtest.New(t)
			cloud.TLS = &tls.Config{ClientAuth: test.clientAuth, MinVersion: tls.VersionTLS12}
			cloud.Config.ErrorLog = log.New(io.Discard, "", 0)
			cloud.StartTLS()
			cloud.Reply("/", 200, "{}")
			ca := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cloud.Certificate().Raw}))
			key, err := x509.MarshalPKCS8PrivateKey(cloud.TLS.Certificates[0].PrivateKey)
			if err != nil {
				t.Fatal(err)
			}
			setUp(t, cloud, map[string]string{
				"conf/clouds.yaml": "clouds: {a: {auth: {" + login + "}, " + test.settings + "}}",
				"conf/ca.pem":      ca,
				"conf/windows.pem": "\ufeff" + strings.ReplaceAll(ca, "\n", "\r\n"),
				"conf/both.pem":    ca + string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
			}, "OS_CLIENT_CONFIG_FILE=conf/clouds.yaml")

			s, err := Open(t.Context(), Options{})
			if test.wantErr != "" {
				if err == nil || !strings.Contains(err.Error(), test.wantErr) || poll.IsTransient(err) || len(cloud.Requests("POST", "")) > 0 {
					t.Fatalf("got %v, want %q and no request", err, test.wantErr)
				}
				return
			}
			if err == nil {
				err = call(t, s, "GET")
			}
			if err != nil {
				t.Fatal(err)
			}
			if strings.Contains(test.settings, "cacert") && s.CABundle() != ca {
				t.Errorf("the bundle is %q", s.CABundle())
			}
		})
	}
}
