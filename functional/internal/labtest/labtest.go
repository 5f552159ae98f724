// Package labtest is the kit for tests that run stoker against the lab.
// Where the lab is down they fail; they never skip.
package labtest

import (
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
)

var (
	cloudsLock sync.Mutex
	clouds     = map[string]*lab.Cloud{}
)

// Cloud returns clients for one of the lab's clouds, to read back what stoker did.
func Cloud(t testing.TB, name string) *lab.Cloud {
	t.Helper()
	cloudsLock.Lock()
	defer cloudsLock.Unlock()
	if clouds[name] == nil {
		cloud, err := lab.Connect(context.Background(), name)
		if err != nil {
			t.Fatalf("the lab is down; start it with `make lab-up`: %v", err)
		}
		clouds[name] = cloud
	}
	return clouds[name]
}

// List returns the records under key in the answer to a GET of path, as in
// List[ports.Port](t, cloud.Neutron, "ports?name=x", "ports").
func List[T any](t testing.TB, client *gophercloud.ServiceClient, path, key string) []T {
	t.Helper()
	records, err := lab.List[T](context.Background(), client, path, key)
	Check(t, err)
	return records
}

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Name returns a name that nothing in the lab holds. When the test ends,
// the stacks and secrets that carry it are deleted.
func Name(t testing.TB, prefix string) string {
	t.Helper()
	Cloud(t, lab.Member)
	name := prefix + "-" + strings.ToLower(rand.Text()[:6])
	t.Cleanup(func() { sweep(t, name) })
	return name
}

// Eventually repeats try until it returns nil, and ends the test with its last error after the limit.
func Eventually(t testing.TB, limit time.Duration, what string, try func() error) {
	t.Helper()
	for deadline := time.Now().Add(limit); ; time.Sleep(2 * time.Second) {
		err := try()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("waited %s for %s: %v", limit, what, err)
		}
	}
}
