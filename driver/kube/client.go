package kube

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
	"unicode"
)

const (
	maxBody   = 64 << 20
	maxReason = 200
)

// client reads from the API and notes the certificates that it meets.
type client struct {
	url  string
	http *http.Client

	mu      sync.Mutex
	reached bool
	nearest Expiry
}

func newClient(apiURL string, caPEM []byte, credential tls.Certificate) *client {
	c := &client{url: strings.TrimSuffix(apiURL, "/")}
	roots := x509.NewCertPool()
	for block, rest := pem.Decode(caPEM); block != nil; block, rest = pem.Decode(rest) {
		if ca, err := x509.ParseCertificate(block.Bytes); err == nil {
			roots.AddCert(ca)
			c.noteExpiry("the cluster's CA", ca.NotAfter)
		}
	}
	c.http = &http.Client{
		Transport: &http.Transport{
			Proxy:           http.ProxyFromEnvironment,
			TLSClientConfig: &tls.Config{RootCAs: roots, Certificates: []tls.Certificate{credential}, MinVersion: tls.VersionTLS12},
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return c
}

func (c *client) noteExpiry(of string, at time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.nearest.At.IsZero() || at.Before(c.nearest.At) {
		c.nearest = Expiry{Of: of, At: at}
	}
}

func (c *client) noteServed(cert *x509.Certificate) {
	c.noteExpiry("the API server's certificate", cert.NotAfter)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reached = true
}

// get returns the body also with the error for a status other than 200.
func (c *client) get(ctx context.Context, path string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.url+path, nil)
	if err != nil {
		return nil, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.explain(err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.TLS != nil {
		c.noteServed(response.TLS.PeerCertificates[0])
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxBody))
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("HTTP %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return body, err
}

func (c *client) explain(err error) error {
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		c.noteServed(invalid.Cert)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("no answer from %s in time: this machine may be outside master_lb_allowed_cidrs, or have no route there", c.url)
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}

// oneLine makes text from the cluster safe for a terminal.
func oneLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	runes := []rune(strings.Join(words, " "))
	return string(runes[:min(len(runes), maxReason)])
}
