// Package kube asks a cluster's Kubernetes API how the cluster is.
package kube

import (
	"context"
	"crypto/tls"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// Timeout is short enough for `cluster show`, since an allow-list drops packets without an answer.
const Timeout = 3 * time.Second

// Check is the state of one part of a cluster.
type Check struct {
	OK bool
	// Reason says what is wrong, unless OK.
	Reason string
}

// String is "ok" or the reason.
func (c Check) String() string {
	if c.OK {
		return "ok"
	}
	return c.Reason
}

// Node is a node as Kubernetes sees it.
type Node struct {
	Name  string
	Ready Check
}

// Expiry says which certificate ends when.
type Expiry struct {
	Of string
	At time.Time
}

// Report is a cluster's health.
type Report struct {
	// Reached is false if nothing answered, which says nothing about the cluster.
	Reached bool
	// API is the server that answered, and Etcd every member. NodeList says whether Nodes could be read.
	API, Etcd, NodeList Check
	Nodes               []Node
	// NearestExpiry is the first to end of the CA, the served certificate and those of the nodes.
	NearestExpiry Expiry
}

// Healthy reports whether the API, etcd and all registered nodes are well.
func (r Report) Healthy() bool {
	return r.API.OK && r.Etcd.OK && r.NodeList.OK && len(r.Nodes) > 0 &&
		!slices.ContainsFunc(r.Nodes, func(n Node) bool { return !n.Ready.OK })
}

// Health examines the cluster at apiURL, which must pass client certificates through. What goes wrong is in the report.
func Health(ctx context.Context, apiURL string, caPEM []byte, credential tls.Certificate, timeout time.Duration) Report {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	c := newClient(apiURL, caPEM, credential)
	defer c.http.CloseIdleConnections()

	var r Report
	var requests sync.WaitGroup
	requests.Go(func() { r.API = c.ready(ctx, "/readyz") })
	requests.Go(func() { r.Etcd = c.ready(ctx, "/readyz/etcd") })
	requests.Go(func() {
		var err error
		r.Nodes, err = c.nodes(ctx)
		r.NodeList = checkOf(err)
	})
	var down []string
	requests.Go(func() { down = c.etcdPodsDown(ctx) })
	requests.Wait()
	// The answering API server knows only its own etcd member.
	if r.Etcd.OK && len(down) > 0 {
		r.Etcd = Check{Reason: "not ready: " + strings.Join(down, ", ")}
	}
	r.Reached, r.NearestExpiry = c.reached, c.nearest
	return r
}

func checkOf(err error) Check {
	if err != nil {
		return Check{Reason: err.Error()}
	}
	return Check{OK: true}
}

func (c *client) ready(ctx context.Context, path string) Check {
	body, err := c.get(ctx, path)
	var failed []string
	for line := range strings.Lines(string(body)) {
		if rest, ok := strings.CutPrefix(line, "[-]"); ok {
			name, _, _ := strings.Cut(rest, " ")
			failed = append(failed, oneLine(name))
		}
	}
	if err != nil && len(failed) > 0 {
		err = fmt.Errorf("failing checks: %s", strings.Join(failed, ", "))
	}
	return checkOf(err)
}
