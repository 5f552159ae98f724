//go:build functional

package functional

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stoker-k8s/stoker/functional/internal/faultproxy"
	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
)

func stackFile(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("testdata", "stacks", name))
	labtest.Check(t, err)
	return path
}

// nestedStack returns a command line for the stack that has two more nested in it.
func nestedStack(t *testing.T, verb, name string, flags ...string) []string {
	t.Helper()
	return append([]string{"stack", verb, name, "-t", stackFile(t, "top.yaml"), "-e", stackFile(t, "env.yaml")}, flags...)
}

func stackOutput(t *testing.T, user *labtest.User, name, key string) string {
	t.Helper()
	var stack struct{ Outputs []map[string]string }
	user.JSON(t, &stack, "stack", "show", name)
	for _, output := range stack.Outputs {
		if output["output_key"] == key {
			return output["output_value"]
		}
	}
	return ""
}

func stackStatuses(t *testing.T, name string) []string {
	t.Helper()
	var statuses []string
	for _, stack := range labtest.List[map[string]any](t, labtest.Cloud(t, lab.Member).Heat, "stacks?name="+name, "stacks") {
		status, _ := stack["stack_status"].(string)
		statuses = append(statuses, status)
	}
	return statuses
}

func TestStackLifecycleWithNestedFiles(t *testing.T) {
	t.Parallel()
	user, name := labtest.As(t, lab.Member), labtest.Name(t, "nested")
	expect := func(what, got, want string) {
		t.Helper()
		if !strings.Contains(got, want) {
			t.Errorf("%s is %q, want %q in it", what, got, want)
		}
	}
	expect("the dry run", user.Must(t, nestedStack(t, "create", name, "--dry-run", "-f", "value")...).Stdout, "added middle/bottom/subnet OS::Neutron::Subnet")
	if len(stackStatuses(t, name)) > 0 {
		t.Fatal("the dry run made a stack")
	}

	created := user.Must(t, nestedStack(t, "create", name, "--wait", "--tags", name+", b", "-f", "value", "-c", "stack_status")...)
	expect("the result", created.Stdout, "CREATE_COMPLETE\n")
	expect("the progress", created.Stderr, " middle/bottom/subnet CREATE_COMPLETE\n")
	expect("get_file", stackOutput(t, user, name, "text"), "on: 010 # stays text, é\n")
	expect("the parameter", stackOutput(t, user, name, "greeting"), "from the environment")
	mustFailWith(t, user, nestedStack(t, "create", name), "already exists")

	expect("the dry run", user.Must(t, nestedStack(t, "update", name, "--dry-run", "--parameter", "gateway=10.0.0.254", "-f", "value")...).Stdout, "unchanged middle/bottom/network ")
	updated := user.Must(t, nestedStack(t, "update", name, "--wait", "--parameter", "greeting=a=b, c")...)
	if strings.Contains(updated.Stderr, "CREATE_") {
		t.Errorf("the update shows the create's events:\n%s", updated.Stderr)
	}
	expect("the overridden parameter", stackOutput(t, user, name, "greeting"), "a=b, c")
	mustFailWith(t, user, []string{"stack", "update", name, "--existing", "--parameter", "greting=x"}, `did you mean "greeting"`)
	user.Must(t, "stack", "update", name, "--existing", "--clear-parameter", "greeting", "--wait")
	expect("the cleared parameter", stackOutput(t, user, name, "greeting"), "from the environment")

	if got := user.Must(t, "stack", "list", "--tags", "b,"+name, "-f", "value", "-c", "Stack Name").Stdout; got != name+"\n" {
		t.Errorf("after the updates, the tags find %q", got)
	}
	labtest.As(t, lab.OtherMember).Must(t, "stack", "delete", name, "--wait")
	mustFailWith(t, user, []string{"stack", "show", name}, "not found")
}

func TestF13StackFailsTwoStacksDown(t *testing.T) {
	t.Parallel()
	user, name := labtest.As(t, lab.Member), labtest.Name(t, "deep")
	// Only Neutron knows that an IPv4 subnet with DHCP cannot be this small.
	const want = "middle/bottom/subnet (OS::Neutron::Subnet): Invalid input for operation: Subnet has a prefix length that is incompatible with DHCP service enabled."
	mustFailWith(t, user, nestedStack(t, "create", name, "--wait", "--parameter", "cidr=10.0.0.0/31"), "is CREATE_FAILED\n  "+want+"\n")
	if got := user.Must(t, "stack", "show", name, "-f", "value", "-c", "stack_status_reason").Stdout; got != want+"\n" {
		t.Errorf("show gives the reason %q", got)
	}
	user.Must(t, nestedStack(t, "update", name, "--wait")...)
}

func TestF13StackTimeoutNamesWhatWasPending(t *testing.T) {
	t.Parallel()
	args := []string{"stack", "create", labtest.Name(t, "stuck"), "-t", stackFile(t, "slow.yaml"), "--parameter", "seconds=600", "--timeout", "1", "--wait"}
	mustFailWith(t, labtest.As(t, lab.Member), args, "still waiting for sleeper (", "timed out while waiting for sleeper (")
}

func TestStackThatIsInvalidNeverReachesTheCloud(t *testing.T) {
	user, proxy := proxiedUser(t, faultproxy.Options{})
	const template = "heat_template_version: queens\nresources:\n  net: {type: OS::Neutron::Net, properties: {nmae: x}}\n"
	labtest.Check(t, os.WriteFile(filepath.Join(user.Home, "bad.yaml"), []byte(template), 0o600))
	create := []string{"stack", "create", labtest.Name(t, "invalid"), "-t", "bad.yaml"}
	mustFailWith(t, user, create, "bad.yaml:3:", "nothing was submitted")
	if calls := proxy.Calls(nil); len(calls) > 0 {
		t.Errorf("%d calls were made", len(calls))
	}
	mustFailWith(t, user, append(create, "--cloud-schemas"), "bad.yaml:3:", "nothing was submitted")
	mustFailWith(t, user, append(create, "--no-validate"), "Unknown Property nmae", "HTTP 400")
}

func TestStackCommandsLeaveAClustersStackAlone(t *testing.T) {
	user, proxy := proxiedUser(t, faultproxy.Options{})
	name, heat := labtest.Name(t, "tagged"), labtest.Cloud(t, lab.Member).Heat
	body := map[string]any{"stack_name": name, "template": "heat_template_version: queens", "tags": "stoker-cluster"}
	_, err := heat.Post(t.Context(), heat.ServiceURL("stacks"), body, nil, nil) //nolint:bodyclose // Post closes it.
	labtest.Check(t, err)
	mustFailWith(t, user, []string{"stack", "update", name, "-t", stackFile(t, "slow.yaml")}, "stoker cluster update "+name)
	mustFailWith(t, user, []string{"stack", "delete", name}, "stoker cluster delete "+name)
	if calls := proxy.Calls(faultproxy.Changes); len(calls) > 0 {
		t.Errorf("%d changes were sent", len(calls))
	}
}

var heatReads = faultproxy.To("orchestration", http.MethodGet, "")

func TestF12StackWaitSurvivesFaultsAndBacksOff(t *testing.T) {
	t.Parallel()
	user, proxy := proxiedUser(t, faultproxy.Options{})
	name := labtest.Name(t, "faults")
	proxy.At(faultproxy.Changes, 1, faultproxy.Status(429))
	// More faults in a row than one request is retried for.
	proxy.At(heatReads, 3, faultproxy.Status(503), faultproxy.Status(502), faultproxy.Status(500), faultproxy.Status(504), faultproxy.Status(429),
		faultproxy.Drop, faultproxy.DropAnswer, faultproxy.Before(proxy.ExpireTokens))
	result := user.Must(t, "stack", "create", name, "-t", stackFile(t, "slow.yaml"), "--parameter", "seconds=20", "--wait")

	if !strings.Contains(result.Stderr, "trying again") || strings.Count(result.Stderr, "sleeper CREATE_COMPLETE") != 1 {
		t.Errorf("the progress reads:\n%s", result.Stderr)
	}
	if n := len(proxy.Calls(faultproxy.To("identity", http.MethodPost, ""))); n != 2 {
		t.Errorf("%d sign-ins, want one more after the token expired", n)
	}
	reads := proxy.Calls(heatReads)
	if first, fourth := reads[3].Time.Sub(reads[2].Time), reads[6].Time.Sub(reads[5].Time); fourth <= first {
		t.Errorf("the pause went from %v to %v", first, fourth)
	}
	if got := stackStatuses(t, name); !slices.Equal(got, []string{"CREATE_COMPLETE"}) {
		t.Errorf("Heat has %v", got)
	}
}

func TestF12StackWaitThatLosesAccessSaysHowToResume(t *testing.T) {
	t.Parallel()
	user, proxy := proxiedUser(t, faultproxy.Options{})
	name := labtest.Name(t, "resume")
	proxy.At(heatReads, 1, faultproxy.Before(func() {
		proxy.Always(faultproxy.To("identity", "", ""), faultproxy.Status(http.StatusUnauthorized))
		proxy.ExpireTokens()
	}))
	args := []string{"stack", "create", name, "-t", stackFile(t, "slow.yaml"), "--parameter", "seconds=5", "--wait"}
	stderr := mustFailWith(t, user, args, "could not go on watching", "may still be running").Stderr
	if strings.Contains(stderr, "FAILED") || strings.Contains(stderr, "delete") {
		t.Errorf("the message blames the stack:\n%s", stderr)
	}

	proxy.Heal()
	_, command, _ := strings.Cut(stderr, "`stoker ")
	command, _, _ = strings.Cut(command, "`")
	if got := user.Must(t, strings.Fields(command)...).Stdout; !strings.Contains(got, "CREATE_COMPLETE") {
		t.Errorf("%s prints:\n%s", command, got)
	}
}

func TestStackCreateWhoseAnswerIsLostIsNotSentAgain(t *testing.T) {
	user, proxy := proxiedUser(t, faultproxy.Options{})
	name := labtest.Name(t, "lost")
	proxy.At(faultproxy.Changes, 1, faultproxy.DropAnswer)
	mustFailWith(t, user, []string{"stack", "create", name, "-t", stackFile(t, "slow.yaml")}, "Heat may have taken the request", "stoker stack show "+name)
	if sent, made := len(proxy.Calls(faultproxy.Changes)), len(stackStatuses(t, name)); sent != 1 || made != 1 {
		t.Errorf("%d creates made %d stacks", sent, made)
	}
}
