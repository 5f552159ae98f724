// Package session signs in to an OpenStack cloud and hands out clients for its services.
// The clients renew the token, retry what is safe to retry, and return short errors without secrets.
package session

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/stoker-k8s/stoker/driver/internal/redact"
	"github.com/stoker-k8s/stoker/driver/poll"
)

// Options choose a cloud. The zero value reads OS_CLOUD or an openrc's variables.
type Options struct {
	// Cloud names an entry of clouds.yaml.
	Cloud string
	// Logger gets one debug record for each request, without headers or bodies.
	Logger *slog.Logger
	// RetryDelay gives the pause before a request is sent again. The default grows from 0.5 s.
	RetryDelay func(attempt int) time.Duration
}

// Session is a signed-in user of one project in one region. It is safe for concurrent use.
type Session struct {
	config   config
	caBundle string
	// transport retries but adds no token.
	transport http.RoundTripper

	mu    sync.Mutex
	token token

	secretsMu sync.Mutex
	secrets   []string
}

// Open reads the configuration and signs in, with one request.
func Open(ctx context.Context, opts Options) (*Session, error) {
	cfg, err := loadConfig(opts.Cloud)
	if err != nil {
		return nil, err
	}
	tlsConfig, caBundle, err := cfg.tls()
	if err != nil {
		return nil, err
	}
	if opts.Logger == nil {
		opts.Logger = slog.New(slog.DiscardHandler)
	}
	if opts.RetryDelay == nil {
		opts.RetryDelay = poll.Backoff(500*time.Millisecond, 5*time.Second)
	}
	timeout, err := cfg.timeout()
	if err != nil {
		return nil, err
	}
	s := &Session{
		config:    cfg,
		caBundle:  caBundle,
		transport: &retrier{next: newTransport(tlsConfig), log: opts.Logger, delay: opts.RetryDelay, timeout: timeout},
	}
	if s.token, err = s.signIn(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// Client returns a client for a service type such as "orchestration" or "load-balancer", without
// calling the cloud. The error is ErrNoService if the catalog has no such endpoint.
func (s *Session) Client(serviceType string) (*gophercloud.ServiceClient, error) {
	endpoint, err := s.endpoint(serviceType)
	if err != nil {
		return nil, err
	}
	return &gophercloud.ServiceClient{
		ProviderClient: s.provider(serviceType, &authorizer{s}, s.current().id),
		Type:           serviceType,
		Endpoint:       endpoint,
		ResourceBase:   resourceBase(serviceType, endpoint, s.ProjectID()),
	}, nil
}

func (s *Session) provider(serviceType string, transport http.RoundTripper, tokenID string) *gophercloud.ProviderClient {
	provider := &gophercloud.ProviderClient{TokenID: tokenID, HTTPClient: http.Client{Transport: transport}}
	provider.UserAgent.Prepend("stoker")
	// Retrying is the transport's job. This hook sees every error, so it serves to reword them.
	provider.RetryFunc = func(_ context.Context, method, _ string, _ *gophercloud.RequestOpts, err error, _ uint) error {
		return s.explain(serviceType, method, err)
	}
	return provider
}

// CABundle returns the certificates of the cloud's cacert file as PEM, or "" if there is none.
func (s *Session) CABundle() string { return s.caBundle }

// AuthURL returns Keystone's address, ending in /v3.
func (s *Session) AuthURL() string { return s.config.authURL() }

// ProjectID returns the project that the session works in.
func (s *Session) ProjectID() string { return s.current().Project.ID }

// UserID returns the user who is signed in.
func (s *Session) UserID() string { return s.current().User.ID }

// UsesApplicationCredential reports whether the token comes from an application credential.
func (s *Session) UsesApplicationCredential() bool {
	return slices.Contains(s.current().Methods, "application_credential")
}

// UsesTrust reports whether the token is scoped to a trust.
func (s *Session) UsesTrust() bool { return s.current().Trust.ID != "" }

// Conceal keeps values out of every message that comes from the cloud from now on.
// Values of under four bytes are ignored: blanking them would garble the text and give them away.
func (s *Session) Conceal(values ...string) {
	s.secretsMu.Lock()
	defer s.secretsMu.Unlock()
	for _, value := range values {
		if len(value) >= 4 {
			s.secrets = append(s.secrets, value)
		}
	}
}

// Redact makes a message of the cloud safe to print.
func (s *Session) Redact(message string) string {
	s.secretsMu.Lock()
	defer s.secretsMu.Unlock()
	return redact.Text(message, s.secrets...)
}
