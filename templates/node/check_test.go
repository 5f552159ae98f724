package node

import (
	"strings"
	"testing"

	"github.com/stoker-k8s/stoker/internal/nodetest"
	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("want an error with %q, got %v", part, err)
		}
	}
}

func TestCheckRefuses(t *testing.T) {
	for want, variant := range map[string]nodetest.Variant{
		"would always be due":        {Labels: label.Set{"cert_validity": "100h", "cert_renew_before": "100h"}},
		"longer than the CAs last":   {Labels: label.Set{"cert_validity": "1000h", "ca_validity": "100h"}},
		"needs oidc_client_id":       {Labels: label.Set{"oidc_issuer_url": "https://login.example.com"}},
		"needs oidc_issuer_url":      {Labels: label.Set{"oidc_client_id": "kubernetes"}},
		"master_lb_provider=haproxy": {Labels: label.Set{"master_lb_tls_termination": "true"}},
		"kubeadm's own probes":       {Labels: label.Set{"kubeapi_options": "--anonymous-auth=False"}},
		"percent-encode":             {Edit: func(c *spec.Cluster) { c.Template.HTTPProxy = "http://proxy\nKEYS=x" }},
		"insecure_registry":          {Edit: func(c *spec.Cluster) { c.Template.InsecureRegistry = "../../etc" }},
		"no certificate in PEM":      {Edit: func(c *spec.Cluster) { c.Cloud.CABundle = "text" }},
	} {
		wantError(t, Check(variant.Cluster(t)), want)
	}
}

func TestF16WarnsOfAScheduleThatLetsCertificatesExpire(t *testing.T) {
	for schedule, warns := range map[string]bool{"daily": false, "monthly": false, "quarterly": true} {
		c := nodetest.Variant{Labels: label.Set{"cert_validity": "1000h", "cert_refresh_schedule": schedule}}.Cluster(t)
		if got := Warnings(c); len(got) > 0 != warns {
			t.Errorf("%s: %q", schedule, got)
		}
	}
}
