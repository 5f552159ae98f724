package session

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stoker-k8s/stoker/driver/openstack/internal/cloudtest"
)

// setUp moves to an empty home folder and writes files there. "@URL" and "@PW" stand for the
// cloud's address and password, in files and in the NAME=value pairs of env.
func setUp(t *testing.T, cloud *cloudtest.Cloud, files map[string]string, env string) {
	t.Helper()
	home := t.TempDir()
	t.Chdir(home)
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	systemDirs = nil
	fill := strings.NewReplacer("@URL", cloud.URL, "@PW", cloudtest.Password).Replace
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(fill(text)), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for pair := range strings.SplitSeq(env, " ") {
		if name, value, ok := strings.Cut(pair, "="); ok {
			t.Setenv(name, fill(value))
		}
	}
}

func cloudsYAML(entry string) map[string]string {
	return map[string]string{"clouds.yaml": "clouds:\n  other: {auth: broken}\n  prod: " + entry + "\n"}
}

const (
	login  = "auth_url: '@URL', username: u, password: @PW, project_name: p"
	openrc = "OS_AUTH_URL=@URL/v3/ OS_USERNAME=u OS_PASSWORD=@PW "
)

func TestSignIn(t *testing.T) {
	password := func(userDomain, scope string) string {
		return `{"identity":{"methods":["password"],"password":{"user":{"domain":` + userDomain + `,"name":"u","password":"@PW"}}},"scope":` + scope + `}`
	}
	plain := password(`{"id":"default"}`, `{"project":{"domain":{"id":"default"},"name":"p"}}`)
	for name, test := range map[string]struct {
		files     map[string]string
		env, want string
	}{
		"numeric password": {cloudsYAML("{auth: {" + login + "}}"), "OS_CLOUD=prod", plain},
		"a stale openrc":   {cloudsYAML("{auth: {" + login + "}}"), "OS_CLOUD=prod OS_USER_ID=x OS_PASSWORD=y OS_TOKEN=z OS_PROJECT_ID=q OS_AUTH_URL=w", plain},
		"password from the environment": {
			cloudsYAML("{auth: {auth_url: '@URL/v2.0', username: u, project_name: p}}"), "OS_CLOUD=prod OS_PASSWORD=@PW", plain},
		"BOM, CRLF, the only cloud": {
			map[string]string{".config/openstack/clouds.yml": "\ufeffclouds:\r\n  a:\r\n    auth: {" + login + "}\r\n"}, "", plain},
		"anchors": {
			map[string]string{"x/c.yaml": "base: &b {" + login + "}\nclouds: {a: {auth: {<<: *b}}}"}, "OS_CLIENT_CONFIG_FILE=x/c.yaml", plain},
		"secure.yaml and a profile": {map[string]string{
			"clouds.yaml":        "clouds: {a: {profile: vendor, auth: {username: u, password: old, tenant_name: p}}}",
			"secure.yaml":        "clouds: {a: {auth: {password: @PW}}}",
			"clouds-public.yaml": "public-clouds: {vendor: {auth: {auth_url: '@URL', username: nobody}}}",
		}, "", plain},
		"a region's values": {
			cloudsYAML("{auth: {auth_url: 'x', username: u, password: @PW, project_name: p}, regions: [a, {name: b, values: {auth: {auth_url: '@URL'}}}]}"),
			"OS_CLOUD=prod OS_REGION_NAME=b", plain},
		"default_domain": {cloudsYAML("{auth: {" + login + ", default_domain: d}}"), "OS_CLOUD=prod",
			password(`{"id":"d"}`, `{"project":{"domain":{"id":"d"},"name":"p"}}`)},
		"Horizon's openrc": {nil, openrc + "OS_PROJECT_ID=1 OS_PROJECT_NAME=p OS_USER_DOMAIN_NAME=D OS_PROJECT_DOMAIN_ID=default",
			password(`{"name":"D"}`, `{"project":{"id":"1"}}`)},
		"openrc with CRLF": {nil, "OS_AUTH_URL=@URL\r OS_USERNAME=u\r OS_PASSWORD=@PW\r OS_TENANT_NAME=p\r OS_CLOUD=\r", plain},
		"trust":            {nil, openrc + "OS_TRUST_ID=t OS_PROJECT_NAME=p", password(`{"id":"default"}`, `{"OS-TRUST:trust":{"id":"t"}}`)},
		"token": {nil, "OS_AUTH_URL=@URL OS_AUTH_TYPE=v3token OS_TOKEN=@PW OS_USERNAME=u OS_PROJECT_ID=1",
			`{"identity":{"methods":["token"],"token":{"id":"@PW"}},"scope":{"project":{"id":"1"}}}`},
		"application credential": {nil, "OS_AUTH_URL=@URL OS_PASSWORD=old OS_PROJECT_NAME=p OS_APPLICATION_CREDENTIAL_ID=a OS_APPLICATION_CREDENTIAL_SECRET=@PW",
			`{"identity":{"application_credential":{"id":"a","secret":"@PW"},"methods":["application_credential"]}}`},
	} {
		t.Run(name, func(t *testing.T) {
			cloud := cloudtest.New(t)
			cloud.Start()
			setUp(t, cloud, test.files, test.env)
			s := open(t)
			var sent struct{ Auth json.RawMessage }
			if err := json.Unmarshal([]byte(cloud.Requests("POST", "")[0].Body), &sent); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(strings.ReplaceAll(test.want, "@PW", cloudtest.Password), string(sent.Auth)); diff != "" {
				t.Error(diff)
			}
			if s.UsesApplicationCredential() != (name == "application credential") || s.UsesTrust() != (name == "trust") {
				t.Error("the kind of credential is wrong")
			}
			if s.ProjectID() != "project-id" || s.UserID() != "user-id" || len(cloud.Requests("GET", "")) > 0 {
				t.Errorf("project %q, user %q, reads %v", s.ProjectID(), s.UserID(), cloud.Requests("GET", ""))
			}
		})
	}
}

func TestBadConfigurationNamesTheCauseAndNoSecret(t *testing.T) {
	good := cloudsYAML("{auth: {" + login + "}}")
	for want, test := range map[string]struct {
		files map[string]string
		env   string
	}{
		"no cloud is configured: pass --os-cloud with":   {},
		"set OS_CLOUD; clouds.yaml has other, prod":      {good, ""},
		`which has other, prod; did you mean "prod"?`:    {good, "OS_CLOUD=prdo"},
		"found no clouds.yaml in .":                      {nil, "OS_CLOUD=prod"},
		"open gone.yaml: no such file":                   {good, "OS_CLOUD=prod OS_CLIENT_CONFIG_FILE=gone.yaml"},
		`"prod" in clouds.yaml: auth_url is missing`:     {cloudsYAML(""), "OS_CLOUD=prod"},
		"clouds.yaml: line 3: wrong kind of value":       {cloudsYAML("{auth: s3cret}"), "OS_CLOUD=prod"},
		"starts with * but names no anchor":              {cloudsYAML("{auth: {password: *s3cret}}"), "OS_CLOUD=prod"},
		"password is missing; add it":                    {cloudsYAML("{auth: {auth_url: '@URL', username: u}}"), "OS_CLOUD=prod"},
		"password is not text; put it in quotes":         {cloudsYAML("{auth: {auth_url: '@URL', username: u, password: [s3cret]}}"), "OS_CLOUD=prod"},
		`profile "x" is not in any clouds-public.yaml`:   {cloudsYAML("{profile: x}"), "OS_CLOUD=prod"},
		`not among its regions east; did you mean`:       {cloudsYAML("{regions: [east]}"), "OS_CLOUD=prod OS_REGION_NAME=East"},
		`verify is "maybe"; write true or false`:         {cloudsYAML("{verify: maybe}"), "OS_CLOUD=prod"},
		`OS_API_TIMEOUT is "soon"`:                       {nil, openrc + "OS_API_TIMEOUT=soon"},
		"OS_AUTH_URL must look like https://":            {nil, "OS_AUTH_URL=keystone:5000"},
		"OS_PASSWORD is not set":                         {nil, "OS_AUTH_URL=@URL OS_USERNAME=u"},
		`OS_AUTH_TYPE "v3oidcpassword" is not supported`: {nil, openrc + "OS_AUTH_TYPE=v3oidcpassword"},
		"refused the sign-in (HTTP 401)":                 {nil, openrc + "OS_PASSWORD=s3cret"},
	} {
		t.Run(want, func(t *testing.T) {
			cloud := cloudtest.New(t)
			cloud.Start()
			setUp(t, cloud, test.files, test.env)
			_, err := Open(t.Context(), Options{})
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
				t.Errorf("got %v", err)
			}
			if got := Configured(Options{}); got != (test.env != "") {
				t.Errorf("Configured is %v", got)
			}
			if n := len(cloud.Requests("POST", "")); n > 1 {
				t.Errorf("%d sign-ins could lock the account", n)
			}
		})
	}
}
