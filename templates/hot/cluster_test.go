package hot_test

import (
	"encoding/pem"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stoker-k8s/stoker/templates/hot"
	"github.com/stoker-k8s/stoker/templates/spec"
)

// values returns what a server, or the nested stack of workers, puts into its user data.
func (d document) values(name string) map[string]any {
	call, _ := d.Resources[name].Properties["user_data"].(map[string]any)
	args, _ := call["str_replace"].(map[string]any)
	params, _ := args["params"].(map[string]any)
	return params
}

func TestF15OldServersChangeOnlyInIgnoredUserData(t *testing.T) {
	c := newCluster(t)
	first := build(t, c)
	nextGeneration(c)
	for _, g := range []*spec.NodeGroup{c.Masters(), c.Workers()} {
		g.ImageID, g.FlavorID = "new-image", "new-flavor"
		g.Grow(2, 2)
	}
	second := build(t, c)

	for _, texts := range [][2]string{
		{string(first.Template), string(second.Template)},
		{first.Files["kube_minions.yaml"], second.Files["kube_minions.yaml"]},
	} {
		before, after := read(t, texts[0]), read(t, texts[1])
		servers := before.named("OS::Nova::Server")
		if len(servers) != 3 {
			t.Fatalf("servers: %v", servers)
		}
		for _, name := range servers {
			want := before.Resources[name].Properties
			want["user_data"], want["user_data_update_policy"] = "", "IGNORE"
			if diff := cmp.Diff(want, after.Resources[name].Properties); diff != "" {
				t.Errorf("server %s:\n%s", name, diff)
			}
		}
	}
}

func TestOnlyTheFirstMasterOfTheCreateStartsTheCluster(t *testing.T) {
	starters := func(c *spec.Cluster) []string {
		d := read(t, build(t, c).Template)
		return slices.DeleteFunc(d.named("OS::Nova::Server"), func(name string) bool { return d.values(name)["@@BOOTSTRAP@@"] != "init" })
	}
	c := newCluster(t)
	if got := starters(c); !slices.Equal(got, []string{"master_0"}) {
		t.Errorf("at create: %v", got)
	}
	masters := nextGeneration(c).Masters()
	masters.Nodes = nil
	masters.Grow(3, 2)
	if got := starters(c); len(got) > 0 {
		t.Errorf("with all masters new: %v", got)
	}
}

func TestEveryPlaceholderIsFilled(t *testing.T) {
	for name, c := range variants(t) {
		stack := build(t, c)
		root, nested := read(t, stack.Template), read(t, stack.Files["kube_minions.yaml"])
		for _, g := range c.NodeGroups {
			for _, n := range slices.DeleteFunc(g.Nodes, func(n spec.Node) bool { return !c.Booting(n) }) {
				parent, server := hot.ServerResource(g.Role, n)
				filled := root.values(server)
				if parent != "" {
					filled = nested.values(server)
					maps.Copy(filled, root.values(parent))
				}
				rest := stack.Files[string(g.Role)+".user-data"]
				for placeholder := range filled {
					rest = strings.ReplaceAll(rest, placeholder, "")
				}
				if rest == "" || strings.Contains(rest, "@@") {
					t.Errorf("%s: server %s gets %d bytes of user data with only %v filled", name, server, len(rest), filled)
				}
			}
		}
	}
}

func TestSecretsStayWhereTheyBelong(t *testing.T) {
	for _, keysInStack := range []bool{false, true} {
		c := newCluster(t)
		c.Cloud.KeysInStack = keysInStack
		stack := build(t, c)
		root, nested := read(t, stack.Template), read(t, stack.Files["kube_minions.yaml"])

		if stack.Declares(hot.ParamKeys) != keysInStack || stack.Declares(hot.ParamKeysURL) == keysInStack || !stack.Declares(hot.ParamJoinCredential) {
			t.Errorf("keys in the stack: %t, but it declares %v", keysInStack, stack.Secrets)
		}
		for _, name := range stack.Secrets {
			if _, set := stack.Parameters[name]; set || !root.Parameters[name].Hidden {
				t.Errorf("%s is set or not hidden", name)
			}
		}
		if !nested.Parameters["user_data"].Hidden {
			t.Error("the workers' user data is not hidden")
		}
		workers := text(root.Resources[hot.WorkersResource])
		if strings.Contains(workers, "ca_keys") || strings.Contains(workers, hot.HandleName(spec.Master, 1)) {
			t.Errorf("workers get a secret of the masters: %s", workers)
		}
		outputs := text([]any{root.Outputs, nested.Outputs})
		for _, word := range append(stack.Secrets, "handle", "user_data") {
			if strings.Contains(outputs, word) {
				t.Errorf("an output reads %s", word)
			}
		}
	}
}

func TestWaitConditionsBelongToOneGeneration(t *testing.T) {
	check := func(c *spec.Cluster, want map[string]any) {
		t.Helper()
		d, got := read(t, build(t, c).Template), map[string]any{}
		for _, name := range append(d.named("OS::Heat::WaitConditionHandle"), d.named("OS::Heat::WaitCondition")...) {
			got[name] = d.Resources[name].Properties["count"]
			if needs := d.waitsFor(name); len(needs) > 1 {
				t.Errorf("%s waits for %v", name, needs)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
	c := newCluster(t, counts(3, 4))
	check(c, map[string]any{"masters_handle_1": nil, "masters_wait_1": 3, "workers_handle_1": nil, "workers_wait_1": 4})
	check(nextGeneration(c), map[string]any{})
	c.Workers().Grow(2, 2)
	check(c, map[string]any{hot.HandleName(spec.Worker, 2): nil, hot.WaitName(spec.Worker, 2): 2})
	check(newCluster(t, labels("wait_for_nodes", "false")), map[string]any{"masters_handle_1": nil})
}

func TestServersWaitForTheRouterButNoLoadBalancer(t *testing.T) {
	d := read(t, build(t, newCluster(t)).Template)
	for _, server := range []string{"master_0", "master_2", hot.WorkersResource} {
		needs := d.waitsFor(server)
		if !needs["router_interface"] {
			t.Errorf("%s can boot before its route to the metadata service", server)
		}
		for name := range needs {
			if kind := d.Resources[name].Type; strings.HasPrefix(kind, "OS::Octavia") || kind == "OS::Nova::Server" {
				t.Errorf("%s waits for %s", server, name)
			}
		}
	}
}

func TestLoadBalancersAreMadeOneAfterTheOther(t *testing.T) {
	for _, c := range []*spec.Cluster{newCluster(t), lookedUp(newCluster(t, ownNetwork))} {
		d := read(t, build(t, c).Template)
		if !d.waitsFor("etcd_loadbalancer")["api_loadbalancer"] {
			t.Error("both load balancers ask for the project's quota lock at once")
		}
		if got := d.waitsFor("api_loadbalancer")["worker_2_port"]; got == c.OwnNetwork() {
			t.Errorf("the user's network: %t; the load balancer waits for the ports: %t", c.OwnNetwork(), got)
		}
	}
}

func TestF22TooMuchUserData(t *testing.T) {
	noise := make([]byte, 150_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	c := newCluster(t)
	c.Cloud.CABundle = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: noise}))
	_, err := hot.Cluster(c)
	if err == nil || !strings.Contains(err.Error(), "65535") || !strings.Contains(err.Error(), "CA bundle") {
		t.Errorf("got %v, want the limit and the largest part", err)
	}
}

func TestF23TwoDNSServers(t *testing.T) {
	c := newCluster(t, func(t *spec.ClusterTemplate, _ *spec.Request) { t.DNSNameserver = "192.0.2.54, 192.0.2.53" })
	got := read(t, build(t, c).Template).Resources["subnet"].Properties["dns_nameservers"]
	if diff := cmp.Diff([]any{"192.0.2.54", "192.0.2.53"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestUserTextStaysText(t *testing.T) {
	for _, zone := range []string{"{get_param: join_credential}", "@@SIGNAL_TOKEN@@", "off", "010", `a: "b" #c`} {
		d := read(t, build(t, newCluster(t, counts(1, 0), labels("availability_zone", zone))).Template)
		if got := d.Resources["master_0"].Properties["availability_zone"]; got != zone {
			t.Errorf("%q became %#v", zone, got)
		}
	}
}

func TestTheSpecTravelsInTheStack(t *testing.T) {
	c := newCluster(t, allow(office))
	back, err := spec.Decode([]byte(build(t, c).Parameters[hot.ParamSpec]))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(build(t, c), build(t, back)); diff != "" {
		t.Error(diff)
	}
}
