package labtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"testing"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/standin"
)

// FailNodes makes the stand-in report a failed step for nodes whose name matches
// the pattern, such as name+"-master-*", until the test ends or lift is called.
func FailNodes(t testing.TB, pattern, step, log string) (lift func()) {
	t.Helper()
	return addRule(t, standin.Rule{Nodes: pattern, Step: step, Log: log})
}

// SilenceNodes holds the matching nodes back. They carry on once lift is called.
func SilenceNodes(t testing.TB, pattern string) (lift func()) {
	t.Helper()
	return addRule(t, standin.Rule{Nodes: pattern, Silent: true})
}

func addRule(t testing.TB, rule standin.Rule) func() {
	t.Helper()
	remove, err := rule.Add(rand.Text())
	Check(t, err)
	t.Cleanup(remove)
	return remove
}

// Servers returns the servers whose name starts with the prefix, with their user data.
func Servers(t testing.TB, prefix string) []lab.Server {
	t.Helper()
	servers, err := Cloud(t, lab.Admin).Servers(context.Background(), "sort_key=display_name&sort_dir=asc&name="+url.QueryEscape("^"+prefix))
	Check(t, err)
	return servers
}

// Values returns the values file in a server's user data.
func Values(t testing.TB, server lab.Server) standin.Values {
	t.Helper()
	values, err := standin.ReadValues(server.UserData)
	Check(t, err)
	return values
}
