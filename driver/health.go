package driver

import (
	"context"
	"fmt"
	"time"

	"github.com/stoker-k8s/stoker/driver/kube"
	"github.com/stoker-k8s/stoker/driver/pki"
)

// healthCredentialTime is the life of the certificate with which a health check signs in.
const healthCredentialTime = 5 * time.Minute

// Health is a cluster's state as its own API tells it, in Magnum's form.
type Health struct {
	// Status is HEALTHY, UNHEALTHY, or UNKNOWN if the API was not reached.
	Status string
	// Reasons has the keys api, etcd and NODE.Ready.
	Reasons map[string]string
	// Expiry is the first of the known certificates to end.
	Expiry   kube.Expiry
	Warnings []string
}

// UnknownHealth is the health of a cluster whose API was not reached, for the given reason.
func UnknownHealth(reason string) Health {
	return Health{Status: "UNKNOWN", Reasons: map[string]string{"api": reason}}
}

// Health asks a cluster's API how it is. It dials a private address only on request,
// since from outside the cluster's network that address is some other machine's.
func (d *Driver) Health(ctx context.Context, details *Details, private bool) Health {
	access, err := d.access(ctx, details, private)
	if err != nil {
		return UnknownHealth(err.Error())
	}
	health := UnknownHealth("the API has no floating IP; --private checks its private address")
	if private || details.Addresses.API != details.Addresses.PrivateAPI {
		credential, err := access.Keys.Admin(time.Now(), healthCredentialTime)
		if err != nil {
			return UnknownHealth(err.Error())
		}
		report := kube.Health(ctx, access.Server, access.Keys.CACertificate(), credential.TLS(), kube.Timeout)
		health = healthOf(report, allNodes(details.Spec))
	}

	health.Warnings = caWarnings(access.Keys)
	overdue := pki.SettingsFrom(details.Spec.Labels).RenewBefore / 2
	if end := access.Keys.Expiry(); health.Expiry.At.IsZero() || !end.After(health.Expiry.At) {
		health.Expiry = kube.Expiry{Of: "CA", At: end}
	} else if time.Until(health.Expiry.At) < overdue {
		health.Warnings = append(health.Warnings, fmt.Sprintf("a certificate (%s) expires at %s and should have been renewed; see `journalctl -u cert-refresh` on its node",
			health.Expiry.Of, health.Expiry.At.UTC().Format(time.RFC3339)))
	}
	return health
}

// healthOf counts an expected node that Kubernetes does not know as not ready.
func healthOf(report kube.Report, expected []string) Health {
	if !report.Reached {
		return UnknownHealth(report.API.String())
	}
	reasons := map[string]string{"api": report.API.String(), "etcd": report.Etcd.String()}
	healthy := report.Healthy()
	for _, node := range report.Nodes {
		reasons[node.Name+".Ready"] = "True"
		if !node.Ready.OK {
			reasons[node.Name+".Ready"] = "False: " + node.Ready.Reason
		}
	}
	if !report.NodeList.OK {
		reasons["nodes"], expected = report.NodeList.Reason, nil
	}
	for _, name := range expected {
		if _, registered := reasons[name+".Ready"]; !registered {
			reasons[name+".Ready"], healthy = "False: not registered", false
		}
	}
	health := Health{Status: "UNHEALTHY", Reasons: reasons, Expiry: report.NearestExpiry}
	if healthy {
		health.Status = "HEALTHY"
	}
	return health
}
