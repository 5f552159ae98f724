package plainstack

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stoker-k8s/stoker/driver/openstack/heat"
	"github.com/stoker-k8s/stoker/driver/openstack/internal/cloudtest"
	"github.com/stoker-k8s/stoker/driver/openstack/session"
)

const stacksPath = cloudtest.Heat + "/stacks"

func connect(t *testing.T) *Manager {
	t.Helper()
	s, err := session.Open(t.Context(), session.Options{RetryDelay: cloudtest.NoDelay})
	if err != nil {
		t.Fatal(err)
	}
	m, err := New(s)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// load loads a template with the parameters size, zone and password, of which the last is hidden.
func load(t *testing.T, environment string, parameters map[string]any) (*Submission, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	const template = `heat_template_version: queens
parameters:
  size: {type: number, default: 1}
  zone: {type: string, default: a}
  password: {type: string, default: "", hidden: Yes}
`
	if err := errors.Join(os.WriteFile("t.yaml", []byte(template), 0o600), os.WriteFile("e.yaml", []byte(environment), 0o600)); err != nil {
		t.Fatal(err)
	}
	s, _, err := Load(Input{Name: "web", Template: "t.yaml", Environments: []string{"e.yaml"}, Parameters: parameters})
	return s, err
}

func TestHeatsErrorDoesNotShowAHiddenValue(t *testing.T) {
	cloudtest.Start(t).Reply("POST "+stacksPath, 400, `{"error": {"message": "hunter2 is not valid in north"}}`)
	for environment, parameters := range map[string]map[string]any{
		"parameters: {zone: north}":       {"password": "hunter2"},
		"parameters: {password: hunter2}": {"zone": "north"},
	} {
		s, err := load(t, environment, parameters)
		if err == nil {
			_, err = connect(t).Create(t.Context(), s)
		}
		if err == nil || !strings.Contains(err.Error(), "[hidden] is not valid in north") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAnUpdateWithoutATemplateGoesByTheStack(t *testing.T) {
	cloud := cloudtest.Start(t)
	cloud.Reply("PATCH "+stacksPath+"/web/id", 400, `{"error": {"message": "hunter2 is not valid in north"}}`)
	stack := heat.Stack{Name: "web", ID: "id", Tags: []string{"kept"}, Parameters: map[string]string{"zone": "south", "password": "******"}}
	for want, parameters := range map[string]map[string]any{
		"[hidden] is not valid in north":           {"zone": "north", "password": "hunter2"},
		`no parameter "zome"; did you mean "zone"`: {"zome": "north"},
	} {
		s, _, err := Load(Input{Existing: true, Parameters: parameters})
		if err == nil {
			_, err = connect(t).Update(t.Context(), stack, s)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if sent := cloud.Requests("PATCH", ""); len(sent) != 1 || !strings.Contains(sent[0].Body, `"tags":"kept"`) {
		t.Errorf("sent %v", sent)
	}
}

func TestFindToChange(t *testing.T) {
	cloud := cloudtest.Start(t)
	for name, fields := range map[string]string{
		"cluster": `"tags": ["stoker-cluster"]`, "nested": `"parent": "above"`,
		"busy": `"stack_status": "CREATE_IN_PROGRESS"`, "gone": `"stack_status": "DELETE_COMPLETE"`,
	} {
		cloud.Mux.Handle(stacksPath+"/"+name, http.RedirectHandler(name+"/id", http.StatusFound))
		cloud.Reply(stacksPath+"/"+name+"/id", 200, fmt.Sprintf(`{"stack": {"id": "id", "stack_name": %q, %s}}`, name, fields))
	}
	cloud.Reply(stacksPath, 200, `{"stacks": [{"stack_name": "busy"}]}`)
	for command, want := range map[string]string{
		"update cluster": "use `stoker cluster update cluster`",
		"delete cluster": "use `stoker cluster delete cluster`",
		"delete nested":  "is nested in stack above",
		"update busy":    "`stoker stack show busy --wait`",
		"delete busy":    "<nil>",
		"delete gone":    "already deleted",
		"delete bussy":   `not found; did you mean "busy"?`,
	} {
		verb, name, _ := strings.Cut(command, " ")
		if _, err := connect(t).FindToChange(t.Context(), name, verb); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", command, err, want)
		}
	}
}
