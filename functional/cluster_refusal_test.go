//go:build functional

package functional

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stoker-k8s/stoker/functional/internal/faultproxy"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
)

func TestBadCreatesChangeNothing(t *testing.T) {
	t.Parallel()
	user, proxy := proxiedUser(t, faultproxy.Options{})
	name := labtest.Name(t, "refused")
	guarded := labtest.Template(t, map[string]any{"labels": map[string]any{"master_lb_allowed_cidrs": officeRange}})
	merged := func(labels string) []string { return createArgs(name, guarded, "--merge-labels", "--labels", labels) }
	wrong := labtest.Template(t, map[string]any{
		"image_id": "ubunto", "flavor_id": "m1.smal", "keypair_id": "no/such key", "external_network_id": "pubic",
		"fixed_network": "nowhere", "fixed_subnet": "nowhere", "labels": map[string]any{"octavia_provider": "amphorav2"},
	})
	for title, test := range map[string]struct{ args, texts []string }{
		"malformed range":             {merged("master_lb_allowed_cidrs=203.0.113.0/33"), []string{"master_lb_allowed_cidrs", "203.0.113.0/33"}},
		"host bits":                   {merged("master_lb_allowed_cidrs=10.1.2.3/8"), []string{"10.1.2.3/8", "10.0.0.0/8"}},
		"IPv6":                        {merged("master_lb_allowed_cidrs=2001:db8::/32"), []string{"2001:db8::/32", "IPv4"}},
		"misspelt label":              {merged("master_lb_alowed_cidrs=" + officeRange), []string{`did you mean "master_lb_allowed_cidrs"`}},
		"F4 round robin on OVN":       {merged("octavia_provider=ovn,octavia_lb_algorithm=ROUND_ROBIN"), []string{"SOURCE_IP_PORT"}},
		"F7 labels drop the list":     {createArgs(name, guarded, "--labels", "auto_healing_enabled=true"), []string{"--merge-labels"}},
		"F20 two masters":             {createArgs(name, guarded, "--master-count", "2"), []string{"1 or 3"}},
		"all of the cloud's problems": {createArgs(name, wrong), []string{`did you mean "ubuntu"`, `did you mean "m1.small"`, `did you mean "public"`, `"no/such key"`, `"nowhere"`}},
		"update of nothing":           {[]string{"cluster", "update", name, "replace", "node_count=2"}, []string{"no such cluster"}},
		"delete of nothing":           {[]string{"cluster", "delete", name}, []string{"no such cluster"}},
	} {
		t.Run(title, func(t *testing.T) { mustFailWith(t, user, test.args, test.texts...) })
	}

	var plan struct {
		Servers []string `json:"add_servers"`
		Ranges  []string `json:"allowed_cidrs"`
	}
	user.JSON(t, &plan, append(merged("master_lb_allowed_cidrs="+officeRange+","+branchRange+",kube_tag=v1.31.2"), "--dry-run")...) // F8
	checkSameItems(t, "planned servers", plan.Servers, []string{name + "-master-0", name + "-node-0"})
	checkSameItems(t, "planned ranges", plan.Ranges, []string{clusterSubnet, officeRange, branchRange})

	for _, call := range proxy.Calls(faultproxy.Changes) {
		t.Errorf("changed the cloud: %s %s", call.Method, call.Path)
	}
}

func TestF1OldOctaviaCannotEnforceTheList(t *testing.T) {
	t.Parallel()
	user, proxy := proxiedUser(t, faultproxy.Options{})
	versionList := func(call faultproxy.Call) bool {
		return call.Service == "load-balancer" && !strings.Contains(call.Path, "lbaas")
	}
	proxy.Always(versionList, func(http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write([]byte(`{"versions": [{"id": "v2.0"}, {"id": "v2.9"}]}`))
		})
	})
	create := createArgs(labtest.Name(t, "old"), labtest.Template(t, nil), "--dry-run")
	user.Must(t, create...)
	mustFailWith(t, user, append(create, "--labels", "master_lb_allowed_cidrs="+officeRange), "older than API 2.12")
}

func TestF9ApplicationCredentialCannotCreateACluster(t *testing.T) {
	t.Parallel()
	user, proxy := proxiedUser(t, faultproxy.Options{}, applicationCredential(t)...)
	name := labtest.Name(t, "appcred")
	mustFailWith(t, user, createArgs(name, labtest.Template(t, nil), "--wait"), "application credential", "password authentication")
	if calls := proxy.Calls(faultproxy.Changes); len(calls) != 1 || calls[0].Status != http.StatusInternalServerError {
		t.Errorf("want one refused call, got %d changes", len(calls))
	}
	labtest.NothingLeft(t, name)
}

func TestCreateThatHeatRefusesLeavesNothing(t *testing.T) {
	t.Parallel()
	user, name := labtest.WithEnv(t, labtest.OpenRC(t)...), labtest.Name(t, "novolume")
	mustFailWith(t, user, createArgs(name, labtest.Template(t, nil), "--labels", "etcd_volume_size=1,etcd_volume_type=platinum"), "platinum")
	awaitNoStack(t, name)
	labtest.NothingLeft(t, name)
}
