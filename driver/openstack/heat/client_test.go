package heat

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/stoker-k8s/stoker/driver/openstack/internal/cloudtest"
	"github.com/stoker-k8s/stoker/driver/openstack/session"
	"github.com/stoker-k8s/stoker/driver/poll"
)

const (
	stacksPath = cloudtest.Heat + "/stacks"
	webPath    = stacksPath + "/web/root"
)

var web = Stack{Name: "web", ID: "root"}

type object = map[string]any

func connect(t *testing.T) *Client {
	t.Helper()
	s, err := session.Open(t.Context(), session.Options{RetryDelay: cloudtest.NoDelay})
	if err != nil {
		t.Fatal(err)
	}
	client, err := New(s)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// serve answers GETs of a path with what the function returns under the key.
func serve(cloud *cloudtest.Cloud, path, key string, answer func(*http.Request) any) {
	cloud.Mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(object{key: answer(r)})
	})
}

// page applies limit and marker as Heat does: an unknown marker starts from the beginning.
func page(r *http.Request, all []object) []object {
	for i, item := range all {
		if item["id"] == r.URL.Query().Get("marker") {
			all = all[i+1:]
			break
		}
	}
	limit, _ := strconv.Atoi(r.URL.Query().Get("limit"))
	return all[:min(limit, len(all))]
}

func TestCreateSendsTheBytesItWasGiven(t *testing.T) {
	cloud := cloudtest.Start(t)
	cloud.Reply("POST "+stacksPath, 201, `{"stack": {"id": "new"}}`)
	const template = "# é <&>\r\nheat_template_version: 2018-03-02\nx: 010\n"
	id, err := connect(t).Create(t.Context(), Request{
		Name: "web", Template: []byte(template), Environment: []byte("a: b"), Files: map[string]string{"e": "c: d"}, EnvironmentFiles: []string{"e"},
		Parameters: map[string]string{"empty": ""}, ListParameters: map[string][]string{"list": {"a,b", "c"}},
		Tags: []string{"a", "b"}, Timeout: 61 * time.Second, Rollback: new(true),
	})
	var got object
	if err := errors.Join(err, json.Unmarshal([]byte(cloud.Requests("POST", "stacks")[0].Body), &got)); err != nil || id != "new" {
		t.Fatal(id, err)
	}
	want := object{
		"stack_name": "web", "template": template, "parameters": object{"empty": "", "list": []any{"a,b", "c"}}, "tags": "a,b", "timeout_mins": 2.0, "disable_rollback": false,
		"files": object{"e": "c: d", "stoker-environment": "a: b"}, "environment_files": []any{"stoker-environment", "e"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestCreateRefusesWhatWouldArriveChanged(t *testing.T) {
	cloud := cloudtest.Start(t)
	for want, req := range map[string]Request{
		"logo.png is not UTF-8 text": {Files: map[string]string{"logo.png": "\x89PNG"}},
		`tag "a,b" contains a comma`: {Tags: []string{"a,b"}},
	} {
		if _, err := connect(t).Create(t.Context(), req); err == nil || !strings.Contains(err.Error(), want) || len(cloud.Requests("POST", "stacks")) > 0 {
			t.Errorf("got %v, want %q and no request", err, want)
		}
	}
}

func TestF9A500OnCreateNamesTheCredentialAndIsNotRetried(t *testing.T) {
	for want, env := range map[string]map[string]string{
		"with an application credential": {"OS_APPLICATION_CREDENTIAL_ID": "id", "OS_APPLICATION_CREDENTIAL_SECRET": cloudtest.Password},
		"allow_redelegation":             {"OS_TRUST_ID": "id"},
		"(orchestration, HTTP 500)":      nil,
	} {
		t.Run(want, func(t *testing.T) {
			cloud := cloudtest.Start(t)
			for name, value := range env {
				t.Setenv(name, value)
			}
			cloud.Reply("POST "+stacksPath, 500, `{"explanation": "The server has erred.", "error": {"type": "RemoteError"}}`)
			_, err := connect(t).Create(t.Context(), Request{Name: "web"})
			if err == nil || !strings.Contains(err.Error(), want) || poll.IsTransient(err) || len(cloud.Requests("POST", "stacks")) != 1 {
				t.Fatalf("got %v after %v", err, cloud.Requests("POST", "stacks"))
			}
			if blamed := env != nil; errors.Is(err, ErrCannotDelegate) != blamed || strings.Contains(err.Error(), "password authentication") != blamed {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestTypedErrors(t *testing.T) {
	cloud := cloudtest.Start(t)
	cloud.Reply("POST "+stacksPath, 409, "")
	client := connect(t)
	if _, err := client.Create(t.Context(), Request{Name: "web"}); !errors.Is(err, ErrExists) {
		t.Errorf("create: %v", err)
	}
	for _, name := range []string{"web", "", "..", "a/b", "a?b"} {
		if _, err := client.Get(t.Context(), name); !errors.Is(err, ErrNotFound) {
			t.Errorf("get %q: %v", name, err)
		}
	}
	if err := client.Delete(t.Context(), web); err != nil {
		t.Errorf("delete of a stack that is gone: %v", err)
	}
}

func TestGetTakesOnlyThePathOfHeatsRedirect(t *testing.T) {
	cloud := cloudtest.Start(t)
	cloud.Mux.Handle(stacksPath+"/web", http.RedirectHandler(cloud.URL+"/behind-the-proxy/stacks/web/root", http.StatusFound))
	cloud.Mux.HandleFunc(webPath, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Date", "Sat, 01 Jan 2000 00:00:09 GMT")
		_, _ = fmt.Fprint(w, `{"stack": {"id": "root", "stack_name": "web", "stack_status": "CREATE_COMPLETE", "parameters": {"a": "b", "n": [1]},
			"creation_time": "2000-01-01T00:00:01", "updated_time": "2000-01-01T00:00:02Z", "deletion_time": null, "tags": null, "timeout_mins": null}}`)
	})
	got, err := connect(t).Get(t.Context(), "web")
	at := func(second int) time.Time { return time.Date(2000, 1, 1, 0, 0, second, 0, time.UTC) }
	want := Stack{ID: "root", Name: "web", Status: "CREATE_COMPLETE", Parameters: map[string]string{"a": "b", "n": "[1]"}, CreatedAt: at(1), UpdatedAt: at(2), ReadAt: at(9)}
	if diff := cmp.Diff(want, got); err != nil || diff != "" || len(cloud.Requests("GET", "resolve_outputs=false")) != 1 {
		t.Error(err, diff)
	}
}

func TestListAndEventsReadEveryPage(t *testing.T) {
	for count, calls := range map[int]int{3: 1, pageSize: 2, 2*pageSize + 1: 3} {
		cloud := cloudtest.Start(t)
		var all []object
		for i := range count {
			all = append(all, eventOf(i, "root", "port", "", "CREATE_COMPLETE", ""))
		}
		serve(cloud, stacksPath, "stacks", func(r *http.Request) any { return page(r, all) })
		serve(cloud, webPath+"/events", "events", func(r *http.Request) any { return page(r, all) })
		client := connect(t)

		stacks, err := client.List(t.Context(), ListOptions{Tags: []string{"a", "b"}})
		if err != nil || len(stacks) != count || stacks[count-1].ID != strconv.Itoa(count-1) || len(cloud.Requests("GET", "tags=a%2Cb")) != calls {
			t.Errorf("%d of %d stacks after %d calls: %v", len(stacks), count, len(cloud.Requests("GET", "")), err)
		}
		events, err := client.Events(t.Context(), web, "0")
		if err != nil || len(events) != count-1 || events[0].ID != "1" {
			t.Errorf("%d of %d events: %v", len(events), count-1, err)
		}
	}
}
