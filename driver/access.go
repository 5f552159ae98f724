package driver

import (
	"context"
	"fmt"
	"time"

	"github.com/stoker-k8s/stoker/driver/pki"
)

// caWarningTime leaves an operator time to plan for a CA's end.
const caWarningTime = 90 * 24 * time.Hour

// Access is what a client needs to reach a cluster.
type Access struct {
	Name string
	// Server is the API's URL.
	Server string
	Keys   *pki.Bundle
}

// Access returns a cluster's API address, the private one on request, with the CAs that sign its users.
func (d *Driver) Access(ctx context.Context, name string, private bool) (*Access, error) {
	details, err := d.Show(ctx, name)
	if err != nil {
		return nil, err
	}
	return d.access(ctx, details, private)
}

func (d *Driver) access(ctx context.Context, details *Details, private bool) (*Access, error) {
	server := details.Addresses.API
	if private {
		server = details.Addresses.PrivateAPI
	}
	if server == "" {
		return nil, fmt.Errorf("cluster %s has no API address: it is %s", details.Spec.Name, details.Status)
	}
	keys, err := d.backend.Keys(ctx, details.Record)
	if err != nil {
		return nil, err
	}
	return &Access{Name: details.Spec.Name, Server: server, Keys: keys}, nil
}

// Admin is an administrator's sign-in to a cluster.
type Admin struct {
	// Files are the kubeconfig, then its parts for other tools. They hold a private key.
	Files    []File
	Expiry   time.Time
	Warnings []string
}

// Admin signs an administrator's certificate that lasts for ttl, or as long as the CA does.
func (a *Access) Admin(ttl time.Duration) (*Admin, error) {
	credential, err := a.Keys.Admin(time.Now(), ttl)
	if err != nil {
		return nil, err
	}
	kubeconfig, expiry, err := a.Keys.Kubeconfig(a.Name, a.Server, time.Now(), ttl)
	if err != nil {
		return nil, err
	}
	certificate, key := credential.PEM()
	return &Admin{
		Files: []File{
			{Path: "config", Content: kubeconfig},
			{Path: "ca.pem", Content: a.Keys.CACertificate()},
			{Path: "cert.pem", Content: certificate},
			{Path: "key.pem", Content: key},
		},
		Expiry:   expiry,
		Warnings: caWarnings(a.Keys),
	}, nil
}

func caWarnings(keys *pki.Bundle) []string {
	if end := keys.Expiry(); time.Until(end) < caWarningTime {
		return []string{"a CA of the cluster expires at " + end.UTC().Format(time.RFC3339) + ", and the cluster stops working then"}
	}
	return nil
}
