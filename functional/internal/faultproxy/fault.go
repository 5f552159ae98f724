package faultproxy

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
)

// Match selects calls.
type Match func(Call) bool

// To matches the calls to a service type with a method whose path contains a text. "" matches any.
func To(service, method, pathPart string) Match {
	return func(c Call) bool {
		return (service == "" || c.Service == service) && (method == "" || c.Method == method) && strings.Contains(c.Path, pathPart)
	}
}

// Changes matches the calls that could change the cloud: all but reads and sign-ins.
func Changes(c Call) bool {
	return c.Method != http.MethodGet && c.Method != http.MethodHead && !strings.Contains(c.Path, "/auth/tokens")
}

// Fault wraps the handling of one call. It may call cloud to let the request through.
type Fault func(cloud http.Handler) http.Handler

type rule struct {
	match Match
	// pick gets the number of the matching call, from 1, and may return nil.
	pick  func(n int) Fault
	count int
}

func (r *rule) next(call Call) Fault {
	if r.match != nil && !r.match(call) {
		return nil
	}
	r.count++
	return r.pick(r.count)
}

func (p *Proxy) add(match Match, pick func(n int) Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rules = append(p.rules, &rule{match: match, pick: pick})
}

// At applies faults, one each, to the nth matching call from now and those after it. A nil fault
// lets its call through.
func (p *Proxy) At(match Match, nth int, faults ...Fault) {
	p.add(match, func(n int) Fault {
		if n < nth || n-nth >= len(faults) {
			return nil
		}
		return faults[n-nth]
	})
}

// Always applies a fault to every matching call from now.
func (p *Proxy) Always(match Match, fault Fault) {
	p.add(match, func(int) Fault { return fault })
}

// Heal removes all faults.
func (p *Proxy) Heal() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rules = nil
}

// ExpireTokens makes the proxy answer 401 to every token that it has seen in use so far.
func (p *Proxy) ExpireTokens() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for token := range p.expired {
		p.expired[token] = true
	}
}

// Status answers with an HTTP status in the cloud's place. A 429 asks for a pause of one second.
func Status(code int) Fault {
	return func(http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if code == http.StatusTooManyRequests {
				w.Header().Set("Retry-After", "1")
			}
			http.Error(w, http.StatusText(code), code)
		})
	}
}

// Drop closes the connection before the cloud sees the request.
func Drop(http.Handler) http.Handler {
	return http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
}

// DropAnswer lets the cloud carry out the request, then closes the connection.
var DropAnswer = After(func() { panic(http.ErrAbortHandler) })

// Before runs hook, then lets the request through.
func Before(hook func()) Fault {
	return func(cloud http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			hook()
			cloud.ServeHTTP(w, r)
		})
	}
}

// After runs hook once the cloud has carried out the request, and before the client hears of it.
func After(hook func()) Fault {
	return func(cloud http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			answer := httptest.NewRecorder()
			cloud.ServeHTTP(answer, r)
			hook()
			maps.Copy(w.Header(), answer.Header())
			w.WriteHeader(answer.Code)
			_, _ = answer.Body.WriteTo(w)
		})
	}
}
