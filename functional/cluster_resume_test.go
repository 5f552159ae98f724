//go:build functional

package functional

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stoker-k8s/stoker/functional/internal/faultproxy"
	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
)

// awaitNoStack waits until Heat has carried out the deletes that it accepted, such as that of a lease.
func awaitNoStack(t *testing.T, name string) {
	t.Helper()
	labtest.Eventually(t, 3*time.Minute, "the stacks to go", func() error {
		for _, stack := range labtest.List[struct {
			Name string `json:"stack_name"`
		}](t, labtest.Cloud(t, lab.Member).Heat, "stacks", "stacks") {
			if strings.HasPrefix(stack.Name, name) {
				return fmt.Errorf("%s is there", stack.Name)
			}
		}
		return nil
	})
}

// killAfter runs stoker, and kills it once the cloud has carried out the first matching call.
func killAfter(t *testing.T, user *labtest.User, proxy *faultproxy.Proxy, call faultproxy.Match, args ...string) {
	t.Helper()
	started := make(chan labtest.Process, 1)
	proxy.At(call, 1, faultproxy.After(func() { _ = (<-started).Kill() }))
	process := user.Start(t, args...)
	started <- process
	if result := process.Wait(); result.Code != -1 {
		t.Fatalf("stoker was not killed: %s", result)
	}
	proxy.Heal()
}

var (
	storesKeys  = faultproxy.To("key-manager", http.MethodPost, "/secrets")
	postsStack  = faultproxy.To("orchestration", http.MethodPost, "/stacks")
	dropsStack  = faultproxy.To("orchestration", http.MethodDelete, "/stacks")
	readsEvents = faultproxy.To("orchestration", http.MethodGet, "/events")
)

func postsCluster(call faultproxy.Call) bool {
	return postsStack(call) && strings.Contains(string(call.Body), "cluster_spec")
}

func TestKilledCreateAndDeleteAreFinishedByTheSameCommand(t *testing.T) {
	t.Parallel()
	template := smallTemplate(t, nil)
	user, proxy := proxiedUser(t, faultproxy.Options{})
	name := labtest.Name(t, "killed")
	create := createArgs(name, template, "--wait")
	for _, cut := range []faultproxy.Match{postsStack, storesKeys, postsCluster, readsEvents} {
		killAfter(t, user, proxy, cut, create...)
	}
	if result := user.Must(t, create...); !strings.Contains(result.Stdout, "CREATE_COMPLETE") {
		t.Errorf("got %s", result)
	}
	awaitNoStack(t, name+".")
	kinds := map[string]int{}
	before := labtest.Footprint(t, name)
	for _, thing := range before {
		kinds[thing.Kind]++
	}
	if kinds["servers"] != 2 || kinds["secrets"] != 1 || len(proxy.Calls(postsCluster)) != 1 {
		t.Errorf("want one submit, two servers and one secret, got %v", kinds)
	}
	mustFailWith(t, user, append(create, "--node-count", "2"), "exists already", "node_count")

	remove := []string{"cluster", "delete", showCluster(t, user, name).UUID, "--wait"}
	killAfter(t, user, proxy, dropsStack, remove...)
	awaitNoStack(t, name) // Now only the secret is left to say that there was a cluster.
	user.Must(t, remove...)
	labtest.NothingLeft(t, name, before...)
	user.Must(t, "cluster", "delete", name)
}

func TestDeleteOfACreateThatNeverReachedHeat(t *testing.T) {
	t.Parallel()
	user, proxy := proxiedUser(t, faultproxy.Options{})
	name := labtest.Name(t, "stillborn")
	killAfter(t, user, proxy, storesKeys, createArgs(name, labtest.Template(t, nil))...)
	labtest.As(t, lab.OtherMember).Must(t, "cluster", "delete", name)
	awaitNoStack(t, name)
	labtest.NothingLeft(t, name)
}

func TestDeleteWhileLoadBalancersAreBeingBuilt(t *testing.T) {
	t.Parallel()
	user, proxy := proxiedUser(t, faultproxy.Options{})
	name := labtest.Name(t, "half")
	defer labtest.SilenceNodes(t, name+"-*")()
	proxy.At(postsCluster, 1, faultproxy.DropAnswer)
	user.Must(t, createArgs(name, labtest.Template(t, nil), "--node-count", "0")...)
	mustFailWith(t, user, []string{"cluster", "update", name, "--labels", "master_lb_allowed_cidrs=" + officeRange}, "CREATE_IN_PROGRESS", "one change at a time")
	mustFailWith(t, user, []string{"stack", "delete", name}, "cluster delete")
	labtest.Eventually(t, 10*time.Minute, "a load balancer to begin", func() error {
		if len(labtest.List[struct{}](t, labtest.Cloud(t, lab.Member).Octavia, "lbaas/loadbalancers?name="+name+"-api", "loadbalancers")) == 0 {
			return fmt.Errorf("%s has none", name)
		}
		return nil
	})
	deleteCluster(t, user, name)
}

func TestRacingUpdatesLetOneThrough(t *testing.T) {
	t.Parallel()
	template := smallTemplate(t, map[string]any{"labels": map[string]any{"wait_for_nodes": false}})
	user, proxy := proxiedUser(t, faultproxy.Options{})
	name := labtest.Name(t, "race")
	create := createArgs(name, template, "--node-count", "0", "--wait")
	user.Must(t, create...)

	t.Run("a master that does not report can fetch the CAs after the stack is complete", func(t *testing.T) {
		checkKeysAnswer(t, labtest.Values(t, labtest.Servers(t, name)[0]), http.StatusOK)
	})
	t.Run("a proxy that answers 404 in Heat's place costs no CA", func(t *testing.T) {
		proxy.Always(faultproxy.To("orchestration", "", ""), faultproxy.Status(http.StatusNotFound))
		mustFailWith(t, user, create, "HTTP 404")
		mustFailWith(t, user, []string{"cluster", "delete", name}, "not found")
		proxy.Heal()
		user.Must(t, "ca", "show", name)
	})

	// Every racer has read the cluster and made its plan before any gets the lease.
	ranges := []string{officeRange, branchRange, "192.0.2.0/25", "192.0.2.128/25"}
	var atLease sync.WaitGroup
	atLease.Add(len(ranges))
	proxy.At(postsStack, 1, slices.Repeat([]faultproxy.Fault{faultproxy.Before(func() { atLease.Done(); atLease.Wait() })}, len(ranges))...)
	var racers []labtest.Process
	for _, cidr := range ranges {
		racers = append(racers, user.Start(t, "cluster", "update", name, "--labels", "master_lb_allowed_cidrs="+cidr, "--wait"))
	}
	var winners []string
	for i, racer := range racers {
		if result := racer.Wait(); result.Code == 0 {
			winners = append(winners, ranges[i])
		} else if !strings.Contains(result.Stderr, "one change at a time") {
			t.Errorf("a loser got %s", result)
		}
	}
	if submits := proxy.Calls(faultproxy.To("orchestration", http.MethodPut, "/stacks")); len(winners) != 1 || len(submits) != 1 {
		t.Fatalf("%v succeeded, with %d submits", winners, len(submits))
	}
	checkPortOpenTo(t, name, 6443, clusterSubnet, winners[0])
	deleteCluster(t, user, name)
}
