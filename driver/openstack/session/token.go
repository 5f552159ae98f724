package session

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/tokens"

	"github.com/stoker-k8s/stoker/driver/poll"
)

// freshFor is the age up to which Refresh keeps a token.
const freshFor = 30 * time.Second

type token struct {
	id       string
	received time.Time

	Methods []string              `json:"methods"`
	Catalog []tokens.CatalogEntry `json:"catalog"`
	User    reference             `json:"user"`
	Project reference             `json:"project"`
	Trust   reference             `json:"OS-TRUST:trust"`
}

type reference struct {
	ID string `json:"id"`
}

// Refresh gets a new token unless the present one is only seconds old. Call it before a submit:
// Heat goes on using the caller's token for as long as the operation runs.
func (s *Session) Refresh(ctx context.Context) error {
	present := s.current()
	// A token made from a token expires with it, so there is nothing to gain.
	if time.Since(present.received) < freshFor || s.config.authType() == "token" {
		return nil
	}
	_, err := s.renew(ctx, present.id)
	return err
}

func (s *Session) current() token {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.token
}

// renew replaces the stale token, unless another request has done so meanwhile.
func (s *Session) renew(ctx context.Context, stale string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.token.id == stale {
		fresh, err := s.signIn(ctx)
		if err != nil {
			return "", poll.Unwatchable(err)
		}
		s.token = fresh
	}
	return s.token.id, nil
}

func (s *Session) signIn(ctx context.Context) (token, error) {
	auth, err := s.config.credentials()
	if err != nil {
		return token{}, err
	}
	keystone := &gophercloud.ServiceClient{ProviderClient: s.provider("identity", s.transport, ""), Endpoint: s.AuthURL() + "/"}
	ctx = context.WithValue(ctx, repeatable{}, true)

	result := token{received: time.Now()}
	var answer gophercloud.Result
	if auth.TokenID != "" && *auth.Scope == (gophercloud.AuthScope{}) {
		// Exchanging a token without naming a scope would lose the one it has.
		keystone.TokenID, result.id = auth.TokenID, auth.TokenID
		answer = tokens.Get(ctx, keystone, auth.TokenID).Result
	} else {
		answer = tokens.Create(ctx, keystone, auth).Result
		result.id = answer.Header.Get("X-Subject-Token")
	}
	if err := answer.ExtractIntoStructPtr(&result, "token"); err != nil {
		return token{}, s.signInError(err)
	}
	if result.id == "" {
		return token{}, s.config.errorf("%s gave no token; is it Keystone's address?", s.AuthURL())
	}
	if result.Project.ID == "" {
		return token{}, s.config.errorf("the sign-in names no project; set %s or %s", s.config.spell("project_name"), s.config.spell("project_id"))
	}
	return result, nil
}

// signInError never quotes Keystone's answer to a bad request, which can echo the credentials.
func (s *Session) signInError(err error) error {
	var refusal *APIError
	if !errors.As(err, &refusal) || refusal.Status >= 500 || refusal.Status == http.StatusTooManyRequests {
		return fmt.Errorf("sign in: %w", err)
	}
	advice := "check the user, the password, the project and their domains"
	switch kind := s.config.authType(); {
	case refusal.Status != http.StatusUnauthorized && refusal.Status != http.StatusForbidden && kind == "password":
		advice = "check that " + s.config.spell("auth_url") + " is Keystone's address, and the project or trust"
	case kind == "token":
		advice = "the token is wrong or has expired, or does not reach that project"
	case kind == "applicationcredential":
		advice = "the application credential is wrong, has expired or was deleted"
	}
	return s.config.errorf("%s refused the sign-in (HTTP %d)\n  %s", s.AuthURL(), refusal.Status, advice)
}

// authorizer keeps a request's token current. gophercloud can do that too, but then hides the
// status of the repeated request, so that a 404 after a renewal is not seen as one.
type authorizer struct{ session *Session }

func (a *authorizer) RoundTrip(req *http.Request) (*http.Response, error) {
	const header = "X-Auth-Token"
	transport := a.session.transport
	// The header is missing after a redirect to another host, which must not get the token.
	if req.Header.Get(header) == "" {
		return transport.RoundTrip(req)
	}
	used := a.session.current().id
	req = req.Clone(req.Context())
	req.Header.Set(header, used)
	resp, err := transport.RoundTrip(req)
	if err != nil || resp.StatusCode != http.StatusUnauthorized || !rewindable(req) {
		return resp, err
	}
	_ = resp.Body.Close()

	fresh, err := a.session.renew(req.Context(), used)
	if err != nil {
		return nil, &renewalError{err}
	}
	if req, err = rewind(req); err != nil {
		return nil, err
	}
	req.Header.Set(header, fresh)
	return transport.RoundTrip(req)
}

type renewalError struct{ cause error }

func (e *renewalError) Error() string { return "the token has expired: " + e.cause.Error() }
func (e *renewalError) Unwrap() error { return e.cause }
