// Package cloudtest serves a small Keystone, behind which a test puts the handlers of other services.
package cloudtest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Password is the only password or secret that the cloud accepts.
const Password = "0123456789"

// Heat is the path of Heat's endpoint.
const Heat = "/heat/v1/project-id"

// Cloud is a running fake. Requests without a valid token get a 401 before they reach Mux.
type Cloud struct {
	*httptest.Server
	Mux *http.ServeMux
	// Catalog holds "type region interface path" for each endpoint.
	Catalog []string

	mu       sync.Mutex
	requests []Request
	valid    []string
	issued   int
	locked   bool
}

// Request is one request that the cloud got.
type Request struct{ Method, URI, Body string }

// New returns a cloud that is not started yet, in an environment without any OS_ variable.
func New(t testing.TB) *Cloud {
	t.Helper()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "OS_") {
			t.Setenv(name, "")
		}
	}
	c := &Cloud{Mux: http.NewServeMux(), Catalog: []string{"orchestration one public " + Heat}}
	c.Server = httptest.NewUnstartedServer(http.HandlerFunc(c.serve))
	t.Cleanup(c.Close)
	return c
}

// Start returns a running cloud, and sets an openrc's variables for it.
func Start(t testing.TB) *Cloud {
	t.Helper()
	c := New(t)
	c.Start()
	t.Setenv("OS_AUTH_URL", c.URL)
	t.Setenv("OS_USERNAME", "user")
	t.Setenv("OS_PASSWORD", Password)
	t.Setenv("OS_PROJECT_NAME", "project")
	return c
}

// NoDelay is a delay function for tests.
func NoDelay(int) time.Duration { return 0 }

// Reply answers each request that matches a ServeMux pattern with the same status and body.
func (c *Cloud) Reply(pattern string, status int, body string) {
	c.Mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	})
}

// Requests returns the requests so far that have the method and whose URI contains the text.
func (c *Cloud) Requests(method, text string) []Request {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.requests), func(r Request) bool {
		return r.Method != method || !strings.Contains(r.URI, text)
	})
}

// ExpireTokens ends all tokens. With lock, no further sign-in succeeds.
func (c *Cloud) ExpireTokens(lock bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.valid, c.locked = nil, lock
}

func (c *Cloud) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	c.mu.Lock()
	c.requests = append(c.requests, Request{r.Method, r.RequestURI, string(body)})
	authorized := slices.Contains(c.valid, r.Header.Get("X-Auth-Token"))
	c.mu.Unlock()
	switch {
	case r.URL.Path == "/v3/auth/tokens" && r.Method == http.MethodPost:
		c.signIn(w, body)
	case !authorized:
		w.WriteHeader(http.StatusUnauthorized)
	case r.URL.Path == "/v3/auth/tokens":
		c.describeToken(w, []string{"password"}, nil)
	default:
		c.Mux.ServeHTTP(w, r)
	}
}

func (c *Cloud) signIn(w http.ResponseWriter, body []byte) {
	var request struct {
		Auth struct {
			Identity struct{ Methods []string }
			Scope    map[string]any
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if json.Unmarshal(body, &request) != nil || c.locked || !strings.Contains(string(body), `"`+Password+`"`) {
		// Keystone's schema errors echo the request like this.
		http.Error(w, fmt.Sprintf(`{"error": {"message": %q}}`, body), http.StatusUnauthorized)
		return
	}
	c.issued++
	c.valid = append(c.valid, fmt.Sprint("token-", c.issued))
	w.Header().Set("X-Subject-Token", c.valid[len(c.valid)-1])
	w.WriteHeader(http.StatusCreated)
	c.describeToken(w, request.Auth.Identity.Methods, request.Auth.Scope["OS-TRUST:trust"])
}

func (c *Cloud) describeToken(w io.Writer, methods []string, trust any) {
	type object = map[string]any
	var catalog []object
	for _, line := range c.Catalog {
		f := strings.Fields(line)
		catalog = append(catalog, object{"type": f[0], "endpoints": []object{{"region_id": f[1], "interface": f[2], "url": c.URL + f[3]}}})
	}
	_ = json.NewEncoder(w).Encode(object{"token": object{
		"methods": methods, "catalog": catalog, "OS-TRUST:trust": trust,
		"user": object{"id": "user-id"}, "project": object{"id": "project-id"},
	}})
}
