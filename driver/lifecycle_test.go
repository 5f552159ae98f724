package driver_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/stoker-k8s/stoker/driver"
	"github.com/stoker-k8s/stoker/driver/pki"
	"github.com/stoker-k8s/stoker/driver/poll"
)

// TestEveryCutConverges breaks each command before and after each of its changes: once as a lost
// connection, which the command outlives, and once as an interrupt, after which it is run again.
func TestEveryCutConverges(t *testing.T) {
	for name, command := range map[string]struct {
		begin func(*testing.T, *driver.Driver) (*driver.Operation, error)
		ended func(*cloud) bool
	}{
		"create": {
			func(t *testing.T, d *driver.Driver) (*driver.Operation, error) {
				return d.Create(t.Context(), newSpec(t), driver.CreateOptions{})
			},
			func(c *cloud) bool {
				return c.record.Status == driver.CreateComplete && c.submits == 1 && c.keys != nil && c.handedOver && c.finished
			},
		},
		"update": {
			func(t *testing.T, d *driver.Driver) (*driver.Operation, error) {
				return d.Update(t.Context(), "web", growTo(3))
			},
			func(c *cloud) bool {
				return c.record.Status == driver.UpdateComplete && c.submits == 2 && c.record.Spec.Workers().NextSerial == 3
			},
		},
		"delete": {
			func(t *testing.T, d *driver.Driver) (*driver.Operation, error) { return d.Delete(t.Context(), "web") },
			func(c *cloud) bool { return c.deleted && c.keys == nil },
		},
	} {
		for _, cause := range []error{errLost, context.Canceled} {
			t.Run(fmt.Sprint(name, " ", cause), func(t *testing.T) {
				for cut := 1; ; cut++ {
					c := &cloud{}
					if name != "create" {
						c, _ = builtCloud(t)
					}
					calls, where := 0, ""
					c.fault = func(call string) error {
						if calls++; calls != cut {
							return nil
						}
						where = call
						return cause
					}
					attempt := func() error {
						operation, err := command.begin(t, driver.New(c))
						must(t, err)
						return c.run(t.Context(), operation, "COMPLETE")
					}
					err := attempt()
					if errors.Is(err, context.Canceled) {
						err = attempt()
					}
					if err != nil || !command.ended(c) || c.leased {
						t.Fatalf("cut %s: %v, and the cloud is %+v", where, err, *c)
					}
					if where == "" {
						if cut < 5 {
							t.Fatalf("only %d places to cut", cut-1)
						}
						return
					}
				}
			})
		}
	}
}

func TestNothingChangesBeforeTheFirstStep(t *testing.T) {
	c, d := builtCloud(t)
	c.fault = func(call string) error { return fmt.Errorf("unexpected: %s", call) }
	operation, err := d.Update(t.Context(), "web", allow("203.0.113.0/24"))
	must(t, err)
	if diff := cmp.Diff([]string{"10.0.0.0/24", "203.0.113.0/24"}, operation.Plan.AllowedCIDRs); diff != "" || len(operation.Plan.AddServers) > 0 {
		t.Errorf("the plan is %+v", operation.Plan)
	}
	operation, err = d.Delete(t.Context(), "web")
	must(t, err)
	if diff := cmp.Diff([]string{"web-master-0", "web-node-0"}, operation.Plan.DeleteServers); diff != "" {
		t.Error(diff)
	}
}

func TestRefusedCreateTakesItsKeysBack(t *testing.T) {
	refusal := errors.New("no such volume type")
	c := &cloud{fault: func(call string) error {
		if call == "before submit" {
			return refusal
		}
		return nil
	}}
	operation, err := driver.New(c).Create(t.Context(), newSpec(t), driver.CreateOptions{})
	must(t, err)
	if err := c.run(t.Context(), operation, "COMPLETE"); !errors.Is(err, refusal) || c.keys != nil || c.leased {
		t.Errorf("got %v, and the cloud is %+v", err, *c)
	}
}

func TestCreateRefusesATakenName(t *testing.T) {
	c, d := builtCloud(t)
	other := newSpec(t)
	other.Labels = allow("203.0.113.0/24").Labels
	if _, err := d.Create(t.Context(), other, driver.CreateOptions{}); !errors.Is(err, driver.ErrExists) || !strings.Contains(err.Error(), "master_lb_allowed_cidrs") {
		t.Errorf("another spec: %v", err)
	}
	keys, err := pki.Generate(pki.SettingsFrom(nil), time.Now())
	must(t, err)
	if _, err := d.Create(t.Context(), newSpec(t), driver.CreateOptions{Keys: keys}); !errors.Is(err, driver.ErrExists) {
		t.Errorf("other CAs: %v", err)
	}
	c.record.Status = driver.DeleteFailed
	if _, err := d.Create(t.Context(), newSpec(t), driver.CreateOptions{}); !errors.Is(err, driver.ErrExists) {
		t.Errorf("half deleted: %v", err)
	}
}

func TestAStalePlanIsNeverSubmitted(t *testing.T) {
	c, d := builtCloud(t)
	late, err := d.Update(t.Context(), "web", allow("198.51.100.0/24"))
	must(t, err)
	c.leased = true
	if note, err := late.Advance(t.Context()); err != nil || note == "" {
		t.Fatalf("with the lease taken: %q, %v", note, err)
	}
	c.leased = false

	first, err := d.Update(t.Context(), "web", growTo(2))
	must(t, err)
	_, err = first.Advance(t.Context())
	must(t, err)
	if _, err := d.Update(t.Context(), "web", growTo(5)); !errors.Is(err, driver.ErrBusy) {
		t.Errorf("during the first: %v", err)
	}
	must(t, c.run(t.Context(), first, "COMPLETE"))
	if _, err := late.Advance(t.Context()); !errors.Is(err, driver.ErrBusy) || c.submits != 2 {
		t.Errorf("after the first: %v, with %d submits", err, c.submits)
	}
}

func TestF6TheSameListIsNoChangeUnlessItFailed(t *testing.T) {
	c, d := builtCloud(t)
	update := func(list, state string) error {
		operation, err := d.Update(t.Context(), "web", allow(list))
		must(t, err)
		return c.run(t.Context(), operation, state)
	}
	if err := update("198.51.100.0/24,203.0.113.0/24", "FAILED"); !errors.As(err, new(*poll.Failure)) {
		t.Fatalf("got %v", err)
	}
	for range 2 {
		must(t, update("203.0.113.0/24,198.51.100.0/24", "COMPLETE"))
		if c.submits != 3 {
			t.Fatalf("%d submits, want the create, the failed update and one more", c.submits)
		}
	}
}

func TestNodesThatNeverCameUpGetNewSerials(t *testing.T) {
	c, d := builtCloud(t)
	operation, err := d.Update(t.Context(), "web", growTo(3))
	must(t, err)
	if c.run(t.Context(), operation, "FAILED") == nil {
		t.Fatal("the update did not fail")
	}
	c.unfinished = []string{"web-node-1"}
	operation, err = d.Update(t.Context(), "web", growTo(3))
	must(t, err)
	if got := fmt.Sprint(operation.Plan.AddServers, operation.Plan.DeleteServers); got != "[web-node-3] [web-node-1]" {
		t.Errorf("added and deleted: %s", got)
	}
}

func TestDeleteOfAnUnknownNameFails(t *testing.T) {
	c := &cloud{}
	operation, err := driver.New(c).Delete(t.Context(), "web")
	must(t, err)
	if err := c.run(t.Context(), operation, "COMPLETE"); !errors.Is(err, driver.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}
