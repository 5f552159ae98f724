package session

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/stoker-k8s/stoker/driver/openstack/internal/cloudtest"
	"github.com/stoker-k8s/stoker/driver/poll"
)

func open(t *testing.T) *Session {
	t.Helper()
	s, err := Open(t.Context(), Options{RetryDelay: cloudtest.NoDelay})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func call(t *testing.T, s *Session, method string) error {
	t.Helper()
	client, err := s.Client("orchestration")
	if err != nil {
		return err
	}
	opts := &gophercloud.RequestOpts{OkCodes: []int{200}}
	if !isSafe(method) {
		opts.JSONBody = "payload"
	}
	_, err = client.Request(t.Context(), method, client.ServiceURL("thing"), opts) //nolint:bodyclose // gophercloud closes it.
	return err
}

func TestF12RetriesOnlyWhatIsSafe(t *testing.T) {
	for _, test := range []struct {
		method, answers string
		calls           int
		outcome         string
	}{
		{"GET", "429 502 drop cut 200", 5, "ok"},
		{"GET", "503 503 503 503 503 200", 5, "transient"},
		{"GET", "404 200", 1, "lasting"},
		{"DELETE", "500 200", 2, "ok"},
		{"POST", "429 429 200", 3, "ok"},
		{"POST", "500 200", 1, "lasting"},
		{"POST", "drop 200", 1, "transient"},
		{"PUT", "504 200", 1, "transient"},
		{"PATCH", "cut 200", 1, "transient"},
	} {
		t.Run(test.method+" "+test.answers, func(t *testing.T) {
			cloud := cloudtest.Start(t)
			var count atomic.Int32
			cloud.Mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Connection", "close") // Go itself repeats a GET that is dropped on a reused connection.
				switch answer := strings.Fields(test.answers)[count.Add(1)-1]; answer {
				case "drop":
					panic(http.ErrAbortHandler)
				case "cut":
					w.Header().Set("Content-Length", "100")
					_, _ = fmt.Fprint(w, "{")
				default:
					status, _ := strconv.Atoi(answer)
					w.WriteHeader(status)
				}
			})
			err := call(t, open(t), test.method)
			outcome := "ok"
			if poll.IsTransient(err) {
				outcome = "transient"
			} else if err != nil {
				outcome = "lasting"
			}
			requests := cloud.Requests(test.method, "thing")
			if outcome != test.outcome || len(requests) != test.calls || requests[0] != requests[len(requests)-1] {
				t.Errorf("%s (%v) after %v", outcome, err, requests)
			}
		})
	}
}

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

func TestPausesBetweenAttempts(t *testing.T) {
	throttle := func(retryAfter string) transportFunc {
		return func(*http.Request) (*http.Response, error) {
			return &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {retryAfter}}, Body: http.NoBody}, nil
		}
	}
	for name, test := range map[string]struct {
		method string
		next   transportFunc
		want   []int // seconds after the start
	}{
		"refused POST":      {"POST", func(*http.Request) (*http.Response, error) { return nil, syscall.ECONNREFUSED }, []int{0, 1, 3, 7, 15}},
		"Retry-After":       {"POST", throttle("3"), []int{0, 3, 6, 10, 18}},
		"Retry-After date":  {"GET", throttle("Sat, 01 Jan 2000 00:00:20 GMT"), []int{0, 20, 22, 26, 34}},
		"Retry-After a day": {"GET", throttle("86400"), []int{0, 60, 120, 180, 240}},
		"no answer": {"GET", func(req *http.Request) (*http.Response, error) {
			<-req.Context().Done()
			return nil, req.Context().Err()
		}, []int{0, 61}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var got []int
				start := time.Now()
				r := &retrier{
					log:   slog.New(slog.DiscardHandler),
					delay: func(attempt int) time.Duration { return time.Second << attempt },
					next: transportFunc(func(req *http.Request) (*http.Response, error) {
						got = append(got, int(time.Since(start).Seconds()))
						return test.next(req)
					}),
				}
				_, _ = r.RoundTrip(httptest.NewRequestWithContext(t.Context(), test.method, "/", nil)) //nolint:bodyclose // It has none.
				if !slices.Equal(got, test.want) {
					t.Errorf("attempts at %v, want %v", got, test.want)
				}
			})
		})
	}
}

func TestF12AnExpiredTokenIsRenewedOnce(t *testing.T) {
	cloud := cloudtest.Start(t)
	cloud.Reply("/", 404, "")
	s := open(t)
	cloud.ExpireTokens(false)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if err := call(t, s, "POST"); !gophercloud.ResponseCodeIs(err, 404) {
				t.Errorf("got %v, want the 404 of the repeated request", err)
			}
		})
	}
	group.Wait()
	if n := len(cloud.Requests("POST", "tokens")); n != 2 {
		t.Errorf("%d sign-ins, want 2", n)
	}

	cloud.ExpireTokens(true)
	if err := call(t, s, "GET"); err == nil || poll.IsTransient(err) || !strings.HasPrefix(err.Error(), "the token has expired: ") {
		t.Errorf("got %v", err)
	}
}

func TestRefreshKeepsOnlyAYoungToken(t *testing.T) {
	cloudtest.Start(t)
	s := open(t)
	for _, want := range []string{"token-1", "token-2"} {
		if err := s.Refresh(t.Context()); err != nil || s.current().id != want {
			t.Errorf("got %q, %v, want %q", s.current().id, err, want)
		}
		s.token.received = time.Now().Add(-time.Minute)
	}
}

func TestATokenWithoutAProjectIsUsedAsItIs(t *testing.T) {
	cloud := cloudtest.Start(t)
	cloud.Reply("/", 200, "")
	setUp(t, cloud, nil, "OS_PASSWORD= OS_PROJECT_NAME= OS_TOKEN="+open(t).current().id)
	if err := call(t, open(t), "GET"); err != nil || len(cloud.Requests("POST", "tokens")) != 1 {
		t.Errorf("got %v after %v", err, cloud.Requests("POST", "tokens"))
	}
}

func TestARedirectToAnotherHostCarriesNoToken(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if token := r.Header.Get("X-Auth-Token"); token != "" {
			t.Errorf("the other host got %q", token)
		}
	}))
	defer other.Close()
	cloudtest.Start(t).Mux.Handle("/", http.RedirectHandler(other.URL, http.StatusFound))
	if err := call(t, open(t), "GET"); err != nil {
		t.Error(err)
	}
}

func TestDebugLogHoldsNoHeaderOrBody(t *testing.T) {
	cloudtest.Start(t).Mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Openstack-Request-Id", "req-1")
		_, _ = io.WriteString(w, "payload")
	})
	var log strings.Builder
	s, err := Open(t.Context(), Options{Logger: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))})
	if err != nil || call(t, s, "PUT") != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{"method=PUT": true, "/thing": true, "status=200": true, "request_id=req-1": true,
		cloudtest.Password: false, "token-1": false, "payload": false} {
		if strings.Contains(log.String(), text) != want {
			t.Errorf("%q in the log should be %v:\n%s", text, want, &log)
		}
	}
}

func TestErrorBodiesBecomeShortMessages(t *testing.T) {
	for body, want := range map[string]string{
		`{"explanation": "generic", "error": {"message": "bad type", "traceback": "long"}}`: "bad type",
		`{"NeutronError": {"type": "InUse", "message": "in use", "detail": ""}}`:            "in use",
		`{"faultcode": "Client", "faultstring": "immutable"}`:                               "immutable",
		`{"errors": [{"title": "x", "detail": "no cluster"}]}`:                              "no cluster",
		`{"error": {"message": "'my-secret' is too short"}}`:                                "'[hidden]' is too short",
		"<html><body>nginx</body></html>":                                                   "Bad Request",
		"400 Bad\n\n  plain text":                                                           "400 Bad plain text",
	} {
		cloudtest.Start(t).Reply("/", 400, body)
		s := open(t)
		s.Conceal("my-secret", "")
		err := call(t, s, "GET")
		if !errors.As(err, new(*APIError)) || err.Error() != want+" (orchestration, HTTP 400)" {
			t.Errorf("%s: got %v", body, err)
		}
	}
}
