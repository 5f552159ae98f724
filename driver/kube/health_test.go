package kube

import (
	"crypto/tls"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/stoker-k8s/stoker/fragments"
)

func examine(t *testing.T, trusted bool, timeout time.Duration, handler http.HandlerFunc) Report {
	t.Helper()
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	server.StartTLS()
	defer server.Close()
	var ca []byte
	if trusted {
		ca = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	}
	return Health(t.Context(), server.URL, ca, server.TLS.Certificates[0], timeout)
}

func nodeJSON(name, ready, expiry string) string {
	return fmt.Sprintf(`{"metadata": {"name": %q, "annotations": {%q: %q}}, "status": {"conditions": [
		{"type": "MemoryPressure", "status": "True"}, {"type": "Ready", "status": %q, "message": "no\u001b[2J\nCNI"}]}}`,
		name, fragments.ExpiryAnnotation, expiry, ready)
}

func TestF16HealthNamesTheNearestExpiry(t *testing.T) {
	r := examine(t, true, time.Minute, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"items": [%s, %s, %s]}`,
			nodeJSON("a", "True", "2031-01-01T00:00:00Z"), nodeJSON("b", "True", "2030-01-01T00:00:00Z"), nodeJSON("c", "True", "soon"))
	})
	if want := (Expiry{Of: "a certificate on b", At: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}); !r.Healthy() || r.NearestExpiry != want {
		t.Errorf("%+v", r)
	}
}

func TestHealthSaysWhatFails(t *testing.T) {
	r := examine(t, true, time.Minute, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/readyz":
			http.Error(w, "[+]ping ok\n[-]etcd failed: reason withheld\n[-]shutdown failed", http.StatusInternalServerError)
		case "/readyz/etcd":
			http.Error(w, "internal server error", http.StatusInternalServerError)
		default:
			_, _ = fmt.Fprintf(w, `{"items": [%s]}`, nodeJSON("a", "Unknown", ""))
		}
	})
	want := Report{
		Reached: true, API: Check{Reason: "failing checks: etcd, shutdown"}, Etcd: Check{Reason: "HTTP 500 Internal Server Error"},
		NodeList: Check{OK: true}, Nodes: []Node{{Name: "a", Ready: Check{Reason: "not ready: no [2J CNI"}}}, NearestExpiry: r.NearestExpiry,
	}
	if diff := cmp.Diff(want, r); diff != "" || r.Healthy() {
		t.Error(r.Healthy(), diff)
	}
}

func TestHealthGivesUpOnSilence(t *testing.T) {
	r := examine(t, true, 50*time.Millisecond, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	if r.Reached || r.Healthy() || !strings.Contains(r.API.Reason, "master_lb_allowed_cidrs") {
		t.Errorf("%+v", r)
	}
}

func TestHealthTrustsOnlyTheClusterCA(t *testing.T) {
	r := examine(t, false, time.Minute, func(http.ResponseWriter, *http.Request) { t.Error("a stranger got the request") })
	if !strings.Contains(r.API.Reason, "unknown authority") {
		t.Errorf("%+v", r)
	}
}

func TestHealthSeesAnotherMastersEtcd(t *testing.T) {
	r := examine(t, true, time.Minute, func(w http.ResponseWriter, r *http.Request) {
		item := nodeJSON("a", "True", "")
		if strings.HasSuffix(r.URL.Path, "/pods") {
			item = `{"metadata": {"name": "etcd-b"}, "status": {"conditions": [{"type": "Ready", "status": "False"}]}}`
		}
		_, _ = fmt.Fprintf(w, `{"items": [%s]}`, item)
	})
	if r.Healthy() || !r.API.OK || r.Etcd.Reason != "not ready: etcd-b" {
		t.Errorf("%+v", r)
	}
}
