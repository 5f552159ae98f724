//go:build functional

package functional

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/applicationcredentials"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/tokens"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/trusts"

	"github.com/stoker-k8s/stoker/functional/internal/faultproxy"
	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
)

// proxiedUser returns the lab's member, with an openrc that leads through a new proxy.
func proxiedUser(t *testing.T, opts faultproxy.Options, env ...string) (*labtest.User, *faultproxy.Proxy) {
	t.Helper()
	proxy := faultproxy.Start(t, labtest.Cloud(t, lab.Member).Login.URL, opts)
	return labtest.WithEnv(t, slices.Concat(labtest.OpenRC(t), []string{"OS_AUTH_URL=" + proxy.AuthURL}, env)...), proxy
}

// signedIn returns the ids behind one of the lab's clouds.
func signedIn(t *testing.T, cloud string) (user, project string) {
	t.Helper()
	result, _ := labtest.Cloud(t, cloud).Keystone.GetAuthResult().(tokens.CreateResult)
	var token struct{ User, Project struct{ ID string } }
	labtest.Check(t, result.ExtractInto(&token))
	return token.User.ID, token.Project.ID
}

// mustFailWith runs stoker, and expects exit 1 and each of the texts on stderr.
func mustFailWith(t *testing.T, user *labtest.User, args []string, texts ...string) labtest.Result {
	t.Helper()
	result := user.Run(t, args...)
	for _, text := range texts {
		if result.Code != 1 || !strings.Contains(result.Stderr, text) {
			t.Errorf("stoker %v: want exit 1 and %q, got %s", args, text, result)
		}
	}
	return result
}

var stackList = []string{"stack", "list"}

func TestAuthOpenRCListsWithTwoCalls(t *testing.T) {
	user, proxy := proxiedUser(t, faultproxy.Options{})
	user.Env = append(user.Env, "OS_AUTH_URL="+strings.TrimSuffix(proxy.AuthURL, "/v3"))
	for i := range user.Env {
		user.Env[i] += "\r" // As after sourcing a file with CRLF line ends.
	}
	log := user.Must(t, "--debug", "stack", "list").Stderr
	if calls := proxy.Calls(nil); len(calls) != 2 || calls[1].Service != "orchestration" {
		t.Errorf("made %d calls, want a sign-in and a list:\n%s", len(calls), log)
	}
	if !strings.Contains(log, "request_id=req-") || strings.Contains(log, labtest.Cloud(t, lab.Member).Login.Password) || strings.Contains(log, "gAAAA") {
		t.Errorf("the debug log lacks request ids or holds a secret:\n%s", log)
	}
}

func TestAuthToken(t *testing.T) {
	cloud := labtest.Cloud(t, lab.Member)
	_, project := signedIn(t, lab.Member)
	for _, scope := range []string{"", project} {
		labtest.WithEnv(t, "OS_AUTH_URL="+cloud.Login.URL, "OS_TOKEN="+cloud.Keystone.Token(), "OS_PROJECT_ID="+scope).Must(t, stackList...)
	}
	mustFailWith(t, labtest.WithEnv(t, "OS_AUTH_URL="+cloud.Login.URL, "OS_TOKEN=stale"), stackList, "the token is wrong or has expired")
}

func TestAuthRegionsAndInterfaces(t *testing.T) {
	user, proxy := proxiedUser(t, faultproxy.Options{Endpoints: func(_ string, e faultproxy.Endpoint) []faultproxy.Endpoint {
		if e.Interface != "public" {
			return nil
		}
		return []faultproxy.Endpoint{{Region: "east", Interface: "public", URL: e.URL}, {Region: "west", Interface: "public", URL: e.URL}, {Region: "west", Interface: "internal", URL: e.URL}}
	}})
	for _, choice := range [][2]string{{"east", "public"}, {"west", "public"}, {"west", "internal"}} {
		user.Env = append(user.Env, "OS_REGION_NAME="+choice[0], "OS_INTERFACE="+choice[1])
		user.Must(t, stackList...)
		calls := proxy.Calls(nil)
		if last := calls[len(calls)-1]; [2]string{last.Region, last.Interface} != choice {
			t.Errorf("asked for %v, called %s/%s", choice, last.Region, last.Interface)
		}
	}
	user.Env = append(user.Env, "OS_REGION_NAME=east")
	mustFailWith(t, user, stackList, `orchestration in region "east" with interface "internal"`, "west/internal")
	user.Env = append(user.Env, "OS_REGION_NAME=", "OS_INTERFACE=")
	mustFailWith(t, user, stackList, "several regions (east, west); set OS_REGION_NAME")

	user, _ = proxiedUser(t, faultproxy.Options{Hide: []string{"orchestration"}})
	mustFailWith(t, user, stackList, "no endpoint for orchestration")
}

func TestF11PrivateCAServesKeystoneAndHeat(t *testing.T) {
	login := labtest.Cloud(t, lab.Member).Login
	proxy := faultproxy.Start(t, login.URL, faultproxy.Options{TLS: true})
	user := labtest.WithEnv(t)
	auth := map[string]string{"auth_url": proxy.AuthURL, "username": login.User, "password": login.Password, "project_name": login.Project}
	clouds, err := json.Marshal(map[string]map[string]map[string]any{"clouds": {
		"trusting": {"auth": auth, "cacert": "./corp-ca.pem"},
		"mistyped": {"auth": auth, "cacert": "./crop-ca.pem"},
		"unaware":  {"auth": auth},
	}})
	labtest.Check(t, err)
	labtest.Check(t, os.WriteFile(filepath.Join(user.Home, "clouds.yaml"), clouds, 0o600))
	labtest.Check(t, os.WriteFile(filepath.Join(user.Home, "corp-ca.pem"), proxy.CA, 0o600))

	mustFailWith(t, user, append(stackList, "--os-cloud", "unaware"), "is not trusted", "set cacert")
	mustFailWith(t, user, append(stackList, "--os-cloud", "mistyped"), "./crop-ca.pem")
	if calls := proxy.Calls(nil); len(calls) > 0 {
		t.Errorf("%d calls went out unverified", len(calls))
	}
	user.Must(t, append(stackList, "--os-cloud", "trusting")...)
	if len(proxy.Calls(faultproxy.To("orchestration", "", ""))) == 0 {
		t.Error("Heat was not reached over TLS")
	}
}

func TestF9ApplicationCredentialCannotCreateAStack(t *testing.T) {
	t.Parallel()
	keystone := labtest.Cloud(t, lab.Member).Keystone
	name := labtest.Name(t, "appcred")
	owner, _ := signedIn(t, lab.Member)
	credential, err := applicationcredentials.Create(t.Context(), keystone, owner, applicationcredentials.CreateOpts{Name: name}).Extract()
	labtest.Check(t, err)
	defer applicationcredentials.Delete(t.Context(), keystone, owner, credential.ID)

	user, proxy := proxiedUser(t, faultproxy.Options{}, "OS_AUTH_TYPE=v3applicationcredential",
		"OS_APPLICATION_CREDENTIAL_ID="+credential.ID, "OS_APPLICATION_CREDENTIAL_SECRET="+credential.Secret)
	create := []string{"stack", "create", name, "-t", stackFile(t, "slow.yaml"), "--wait"}
	mustFailWith(t, user, create, "with an application credential", "password authentication")
	if calls := proxy.Calls(faultproxy.Changes); len(calls) != 1 || calls[0].Status != http.StatusInternalServerError {
		t.Errorf("want one refused create, got %d changes", len(calls))
	}
	if strings.Contains(user.Must(t, stackList...).Stdout, name) {
		t.Error("the refused create left a stack")
	}

	labtest.As(t, lab.Member).Must(t, create...)
	user.Must(t, "stack", "show", name)
	user.Must(t, "stack", "delete", name, "--wait")
}

func TestF9TrustNeedsRedelegationToCreateAStack(t *testing.T) {
	t.Parallel()
	keystone := labtest.Cloud(t, lab.Member).Keystone
	trustor, project := signedIn(t, lab.Member)
	trustee, _ := signedIn(t, lab.OtherMember)
	trust, err := trusts.Create(t.Context(), keystone, trusts.CreateOpts{
		TrustorUserID: trustor, TrusteeUserID: trustee, ProjectID: project, Impersonation: true, Roles: []trusts.Role{{Name: "member"}},
	}).Extract()
	labtest.Check(t, err)
	defer trusts.Delete(t.Context(), keystone, trust.ID)

	login := labtest.Cloud(t, lab.OtherMember).Login
	user := labtest.WithEnv(t, "OS_AUTH_URL="+login.URL, "OS_USER_ID="+trustee, "OS_PASSWORD="+login.Password, "OS_TRUST_ID="+trust.ID)
	user.Must(t, stackList...)
	mustFailWith(t, user, []string{"stack", "create", labtest.Name(t, "trust"), "-t", stackFile(t, "slow.yaml")}, "allow_redelegation")
}
