package session

import (
	"cmp"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/stoker-k8s/stoker/driver/poll"
)

// APIError is a service's refusal. gophercloud.ResponseCodeIs works on it.
type APIError struct {
	Service string
	Status  int
	// Message is the service's own text, made safe to print.
	Message   string
	RequestID string

	cause error
}

func (e *APIError) Error() string {
	detail := fmt.Sprintf("%s, HTTP %d", e.Service, e.Status)
	// Only a fault of the service is worth looking up in its logs.
	if e.Status >= 500 && e.RequestID != "" {
		detail += ", " + e.RequestID
	}
	return fmt.Sprintf("%s (%s)", e.Message, detail)
}

func (e *APIError) Unwrap() error { return e.cause }

// explain rewords an error of gophercloud, and marks it as transient if a later step, which reads
// the cloud anew, may get past it. A 500 for a change is not: that change would be sent for ever.
func (s *Session) explain(service, method string, err error) error {
	var (
		renewal  *renewalError
		response gophercloud.ErrUnexpectedResponseCode
		network  *url.Error
	)
	switch {
	case errors.As(err, &renewal):
		return renewal
	case errors.As(err, &response):
		status := response.Actual
		message := cmp.Or(s.Redact(messageOf(response.Body)), http.StatusText(status))
		response.Body = nil
		err = &APIError{Service: service, Status: status, Message: message, RequestID: requestID(response.ResponseHeader), cause: response}
		harmless := isSafe(method) || strings.HasSuffix(response.URL, "/auth/tokens")
		if throttled(status) || (serverFault(status) && (harmless || status != http.StatusInternalServerError)) {
			return poll.Transient(err)
		}
		return err
	case errors.As(err, &network):
		return s.explainNetwork(service, network)
	}
	return fmt.Errorf("the answer of the %s service is not what its API promises: %w", service, err)
}

func (s *Session) explainNetwork(service string, network *url.Error) error {
	where := "its address"
	if address, err := url.Parse(network.URL); err == nil {
		where = address.Scheme + "://" + address.Host
	}
	err := fmt.Errorf("no answer from the %s service at %s: %w", service, where, network.Err)
	switch {
	case errors.As(err, new(x509.UnknownAuthorityError)):
		advice := "set " + s.config.spell("cacert") + " to the file of the CA that signed it"
		if path := s.config.path("cacert"); path != "" {
			advice = "no CA in " + path + " signed it"
		}
		return fmt.Errorf("the certificate of the %s service at %s is not trusted: %w\n  %s", service, where, network.Err, advice)
	case mayPass(network.Err):
		return poll.Transient(err)
	}
	return err
}

// messageOf finds the message in an error body. Each service has its own envelope, and a proxy's
// HTML page has no message worth showing.
func messageOf(body []byte) string {
	var envelope map[string]any
	if json.Unmarshal(body, &envelope) != nil {
		if text := strings.TrimSpace(string(body)); !strings.HasPrefix(text, "<") {
			return strings.Join(strings.Fields(text), " ")
		}
		return ""
	}
	return findMessage(envelope)
}

func findMessage(value any) string {
	switch value := value.(type) {
	case []any:
		if len(value) > 0 {
			return findMessage(value[0])
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if message := findMessage(value[key]); message != "" {
				return message
			}
		}
		for _, key := range []string{"message", "faultstring", "detail", "description", "explanation"} {
			if message, _ := value[key].(string); message != "" {
				message, _, _ = strings.Cut(message, "Traceback (most recent call last)")
				return message
			}
		}
	}
	return ""
}
