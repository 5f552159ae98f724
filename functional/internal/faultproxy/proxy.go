// Package faultproxy stands between a client and an OpenStack cloud, records the calls, and makes
// chosen ones fail. It rewrites Keystone's catalog, so that every service is reached through it.
package faultproxy

import (
	"bytes"
	"crypto/tls"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Options configure a Proxy.
type Options struct {
	// TLS serves HTTPS with a certificate that only Proxy.CA vouches for.
	TLS bool
	// Hide removes service types from the catalog.
	Hide []string
	// Endpoints replaces each endpoint of the catalog with any number of others.
	Endpoints func(serviceType string, e Endpoint) []Endpoint
}

// Call is one request that reached the proxy.
type Call struct {
	Time time.Time
	// Service is the type in the catalog, such as "orchestration".
	Service, Method string
	// Region and Interface are those of the endpoint that the client chose. Both are empty for AuthURL.
	Region, Interface string
	// Path includes the query.
	Path string
	Body []byte
	// Status is 0 for a dropped connection, and while the call is running.
	Status int
}

// Proxy is a running proxy. It is safe for concurrent use.
type Proxy struct {
	// AuthURL replaces the cloud's auth_url.
	AuthURL string
	// CA is the PEM certificate to trust under Options.TLS.
	CA []byte

	opts   Options
	server *httptest.Server

	mu      sync.Mutex
	routes  map[string]route
	calls   []Call
	rules   []*rule
	expired map[string]bool // by token; false for one that was seen and still works
}

// route is where the first segment of a proxied path leads.
type route struct {
	service, region, face string
	origin                *url.URL
}

// Start runs a proxy for the cloud whose Keystone is at authURL, until the test ends.
func Start(t testing.TB, authURL string, opts Options) *Proxy {
	t.Helper()
	p := &Proxy{opts: opts, routes: map[string]route{}, expired: map[string]bool{}}
	p.server = httptest.NewUnstartedServer(http.HandlerFunc(p.serve))
	p.server.Config.ErrorLog = log.New(io.Discard, "", 0) // Tests cause failed handshakes on purpose.
	if opts.TLS {
		p.server.TLS = &tls.Config{MinVersion: tls.VersionTLS12}
		p.server.StartTLS()
		p.CA = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.server.Certificate().Raw})
	} else {
		p.server.Start()
	}
	t.Cleanup(p.server.Close)
	var err error
	if p.AuthURL, err = p.addRoute("identity", Endpoint{URL: authURL}); err != nil {
		t.Fatal(err)
	}
	return p
}

// Calls returns the calls so far that match, oldest first. A nil match takes all.
func (p *Proxy) Calls(match Match) []Call {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.calls), func(c Call) bool { return match != nil && !match(c) })
}

// addRoute returns the address under which the proxy serves an endpoint.
func (p *Proxy) addRoute(service string, e Endpoint) (string, error) {
	target, err := url.Parse(e.URL)
	if err != nil {
		return "", err
	}
	name := strings.Join([]string{service, e.Region, e.Interface}, "~")
	p.mu.Lock()
	defer p.mu.Unlock()
	p.routes[name] = route{service, e.Region, e.Interface, &url.URL{Scheme: target.Scheme, Host: target.Host}}
	return p.server.URL + "/" + name + target.Path, nil
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	name, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	p.mu.Lock()
	to, ok := p.routes[name]
	p.mu.Unlock()
	body, err := io.ReadAll(r.Body)
	if !ok || err != nil {
		http.NotFound(w, r)
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	r.URL.Path = strings.TrimPrefix(r.URL.Path, "/"+name)
	r.URL.RawPath = strings.TrimPrefix(r.URL.RawPath, "/"+name)

	index, faults := p.record(Call{
		Time: time.Now(), Service: to.service, Region: to.region, Interface: to.face,
		Method: r.Method, Path: r.URL.RequestURI(), Body: body,
	}, r.Header.Get("X-Auth-Token"))
	handler := p.forwarder(name, to)
	for _, fault := range slices.Backward(faults) {
		handler = fault(handler)
	}
	handler.ServeHTTP(&statusRecorder{w, func(status int) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.calls[index].Status = status
	}}, r)
}

// record notes a call and returns the faults that apply to it.
func (p *Proxy) record(call Call, token string) (index int, faults []Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls = append(p.calls, call)
	for _, rule := range p.rules {
		if fault := rule.next(call); fault != nil {
			faults = append(faults, fault)
		}
	}
	if p.expired[token] {
		faults = append(faults, Status(http.StatusUnauthorized))
	} else if token != "" {
		p.expired[token] = false
	}
	return len(p.calls) - 1, faults
}

func (p *Proxy) forwarder(name string, to route) http.Handler {
	return &httputil.ReverseProxy{
		ErrorLog: p.server.Config.ErrorLog,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(to.origin)
			r.Out.Header.Del("Accept-Encoding")
		},
		ModifyResponse: func(resp *http.Response) error {
			if rest, ok := strings.CutPrefix(resp.Header.Get("Location"), to.origin.String()); ok {
				resp.Header.Set("Location", p.server.URL+"/"+name+rest)
			}
			if strings.HasSuffix(resp.Request.URL.Path, "/auth/tokens") && resp.StatusCode < 300 {
				return p.rewriteCatalog(resp)
			}
			return nil
		},
	}
}

type statusRecorder struct {
	http.ResponseWriter
	record func(status int)
}

func (s *statusRecorder) WriteHeader(status int) {
	s.record(status)
	s.ResponseWriter.WriteHeader(status)
}
