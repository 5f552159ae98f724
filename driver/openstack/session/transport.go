package session

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptrace"
	"os"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/stoker-k8s/stoker/driver/poll"
)

const (
	maxAttempts   = 5
	maxRetryAfter = time.Minute
	readTimeout   = time.Minute
	// Heat checks a whole template against the other services before it answers.
	changeTimeout = 5 * time.Minute
)

func newTransport(tlsConfig *tls.Config) *http.Transport {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSClientConfig:     tlsConfig,
		TLSHandshakeTimeout: 10 * time.Second,
		MaxIdleConnsPerHost: 8,
		// Apache closes idle connections after 5 s, and a POST that meets the close cannot be repeated.
		IdleConnTimeout: 4 * time.Second,
	}
}

// repeatable marks, as a context key, a POST that does no harm when sent twice.
type repeatable struct{}

// retrier sends a request again when that can help and cannot repeat a change.
type retrier struct {
	next    http.RoundTripper
	log     *slog.Logger
	delay   func(attempt int) time.Duration
	timeout time.Duration
}

func (r *retrier) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx := req.Context()
	safe := isSafe(req.Method) || ctx.Value(repeatable{}) != nil
	for attempt := 1; ; attempt++ {
		resp, connected, err := r.send(req, safe)
		var again bool
		if err != nil {
			again = mayPass(err) && (safe || !connected)
		} else {
			again = throttled(resp.StatusCode) || (safe && serverFault(resp.StatusCode))
		}
		// Five timeouts in a row would keep a user waiting for minutes without a word.
		if !again || attempt == maxAttempts || (attempt > 1 && timedOut(err)) || !rewindable(req) || ctx.Err() != nil {
			return resp, err
		}
		if err := poll.Sleep(ctx, max(r.delay(attempt-1), retryAfter(resp))); err != nil {
			return nil, err
		}
		if req, err = rewind(req); err != nil {
			return nil, err
		}
	}
}

// send makes one attempt. It reads the whole answer, so that a connection dropped in mid-body is
// retried like any other. connected is false if the request cannot have reached the server.
func (r *retrier) send(req *http.Request, safe bool) (resp *http.Response, connected bool, err error) {
	timeout := changeTimeout
	if safe {
		timeout = readTimeout
	}
	timeout = cmp.Or(r.timeout, timeout)
	ctx, cancel := context.WithTimeoutCause(req.Context(), timeout, fmt.Errorf("no answer in %s: %w", timeout, os.ErrDeadlineExceeded))
	defer cancel()
	var gotConn atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { gotConn.Store(true) }})

	start := time.Now()
	if resp, err = r.next.RoundTrip(req.WithContext(ctx)); err == nil {
		var body []byte
		body, err = io.ReadAll(resp.Body)
		_ = resp.Body.Close()
		resp.Body = io.NopCloser(bytes.NewReader(body))
	}
	log := r.log.With("method", req.Method, "url", req.URL.Redacted(), "time", time.Since(start).Round(time.Millisecond))
	if err != nil {
		log.DebugContext(ctx, "request failed", "error", err)
		return nil, gotConn.Load(), err
	}
	log.DebugContext(ctx, "request", "status", resp.StatusCode, "request_id", requestID(resp.Header))
	return resp, true, nil
}

// isSafe leaves PUT out: each one that Heat gets starts a new update.
func isSafe(method string) bool {
	return method == http.MethodGet || method == http.MethodHead || method == http.MethodDelete
}

func throttled(status int) bool { return status == http.StatusTooManyRequests }

func serverFault(status int) bool { return status >= 500 && status != http.StatusNotImplemented }

func timedOut(err error) bool {
	var netErr net.Error
	return errors.As(err, &netErr) && netErr.Timeout()
}

// mayPass tells a network fault from one of configuration.
func mayPass(err error) bool {
	var (
		dns *net.DNSError
		op  *net.OpError
	)
	switch {
	case errors.Is(err, context.Canceled),
		errors.Is(err, http.ErrSchemeMismatch),
		errors.As(err, new(*tls.CertificateVerificationError)),
		errors.As(err, new(tls.RecordHeaderError)),
		errors.As(err, &dns) && dns.IsNotFound,
		errors.As(err, &op) && op.Op == "remote error": // A TLS alert, such as for a missing client certificate.
		return false
	}
	return true
}

func retryAfter(resp *http.Response) time.Duration {
	if resp == nil {
		return 0
	}
	value := resp.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return min(time.Duration(seconds)*time.Second, maxRetryAfter)
	}
	if date, err := http.ParseTime(value); err == nil {
		return min(time.Until(date), maxRetryAfter)
	}
	return 0
}

func rewindable(req *http.Request) bool {
	return req.Body == nil || req.Body == http.NoBody || req.GetBody != nil
}

func rewind(req *http.Request) (_ *http.Request, err error) {
	req = req.Clone(req.Context())
	if req.GetBody != nil {
		req.Body, err = req.GetBody()
	}
	return req, err
}

func requestID(header http.Header) string {
	return cmp.Or(header.Get("X-Openstack-Request-Id"), header.Get("X-Compute-Request-Id"))
}
