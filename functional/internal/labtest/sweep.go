package labtest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
)

type stack struct {
	ID     string
	Name   string `json:"stack_name"`
	Status string `json:"stack_status"`
}

func stacks(t testing.TB, name string) []stack {
	t.Helper()
	all := List[stack](t, Cloud(t, lab.Member).Heat, "stacks", "stacks")
	return slices.DeleteFunc(all, func(s stack) bool { return !strings.Contains(s.Name, name) })
}

// sweep cleans up without stoker, whose delete may be what failed. LAB_KEEP=1 keeps what a failed test made.
func sweep(t testing.TB, name string) {
	t.Helper()
	if t.Failed() && os.Getenv("LAB_KEEP") != "" {
		t.Logf("keeping %s", name)
		return
	}
	member := Cloud(t, lab.Member)
	Eventually(t, 10*time.Minute, "the clean-up of "+name, func() error {
		var left error
		for _, s := range stacks(t, name) {
			if s.Status != "DELETE_IN_PROGRESS" {
				left = errors.Join(left, remove(member.Heat, "stacks", s.Name, s.ID))
			}
			left = errors.Join(left, fmt.Errorf("stack %s is %s", s.Name, s.Status))
		}
		return left
	})
	for _, secret := range related(secrets(t), []string{name}) {
		// Barbican lets only the user who made a secret delete it.
		if remove(member.Barbican, "secrets", secret.ID) != nil {
			Check(t, remove(Cloud(t, lab.OtherMember).Barbican, "secrets", secret.ID))
		}
	}
}

func remove(client *gophercloud.ServiceClient, path ...string) error {
	_, err := client.Delete(context.Background(), client.ServiceURL(path...), nil) //nolint:bodyclose // Delete closes it
	if gophercloud.ResponseCodeIs(err, http.StatusNotFound) {
		return nil
	}
	return err
}
