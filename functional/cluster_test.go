//go:build functional

package functional

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/instanceactions"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/applicationcredentials"
	"github.com/gophercloud/gophercloud/v2/openstack/image/v2/imagedata"
	"github.com/gophercloud/gophercloud/v2/openstack/image/v2/images"
	"github.com/gophercloud/gophercloud/v2/openstack/orchestration/v1/stackresources"

	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/functional/internal/faultproxy"
	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
	"github.com/stoker-k8s/stoker/functional/internal/standin"
)

// uploadImage gives the lab's project an image that the test may delete.
func uploadImage(t *testing.T, name string) (remove func()) {
	t.Helper()
	glance := labtest.Cloud(t, lab.Member).Glance
	image, err := images.Create(t.Context(), glance, images.CreateOpts{
		Name: name, DiskFormat: "raw", ContainerFormat: "bare", Properties: map[string]string{"os_distro": "ubuntu"},
	}).Extract()
	labtest.Check(t, err)
	remove = func() { images.Delete(afterTest(t), glance, image.ID) }
	t.Cleanup(remove)
	labtest.Check(t, imagedata.Upload(t.Context(), glance, image.ID, strings.NewReader("no system")).Err)
	return remove
}

// applicationCredential returns the variables that sign the lab's member in with a new one.
func applicationCredential(t *testing.T) []string {
	t.Helper()
	keystone := labtest.Cloud(t, lab.Member).Keystone
	owner, _ := signedIn(t, lab.Member)
	credential, err := applicationcredentials.Create(t.Context(), keystone, owner, applicationcredentials.CreateOpts{Name: labtest.Name(t, "credential")}).Extract()
	labtest.Check(t, err)
	t.Cleanup(func() { applicationcredentials.Delete(afterTest(t), keystone, owner, credential.ID) })
	return []string{"OS_AUTH_TYPE=v3applicationcredential", "OS_APPLICATION_CREDENTIAL_ID=" + credential.ID, "OS_APPLICATION_CREDENTIAL_SECRET=" + credential.Secret}
}

// secretText matches a Keystone token, and a private key as text or in base64.
var secretText = regexp.MustCompile(`gAAAAA|PRIVATE KEY|UFJJVkFURSBLRVk|BSSVZBVEUgS0VZ|QUklWQVRFIEtFW`)

// TestClusterLifeBehindOctavia shares one full cluster between its steps, which run in order.
func TestClusterLifeBehindOctavia(t *testing.T) {
	t.Parallel()
	image := labtest.Name(t, "image")
	deleteImage := uploadImage(t, image)
	name := labtest.Name(t, "web")
	template := labtest.Template(t, map[string]any{"image_id": image, "labels": map[string]any{"master_lb_floating_ip_enabled": true}})
	other := labtest.As(t, lab.OtherMember)
	step := func(name string, run func(*testing.T)) {
		if !t.Run(name, run) {
			t.FailNow()
		}
	}

	creator, proxy := proxiedUser(t, faultproxy.Options{})
	step("F12 create survives throttling, server errors, lost connections and an expired token", func(t *testing.T) {
		polls := faultproxy.To("orchestration", http.MethodGet, "/events")
		proxy.At(polls, 1, faultproxy.Before(proxy.ExpireTokens), nil, faultproxy.Status(429), faultproxy.Status(503), faultproxy.Drop, faultproxy.Status(500))
		result := creator.Must(t, createArgs(name, template, "--master-count", "3", "--node-count", "3", "--wait", "--debug",
			"--merge-labels", "--labels", "master_lb_allowed_cidrs= "+officeRange+" , 192.0.2.7")...)
		if !strings.Contains(result.Stdout, "CREATE_COMPLETE") || !strings.Contains(result.Stderr, "api_listener CREATE_COMPLETE") || secretText.MatchString(result.String()) {
			t.Errorf("want progress, the result and no secret, got %s", result)
		}
		if len(proxy.Calls(polls)) < 7 || len(proxy.Calls(faultproxy.To("identity", http.MethodPost, "/auth/tokens"))) < 2 {
			t.Error("the create did not meet all the faults")
		}
	})

	step("F2 both listeners hold the list and the subnet, and no rule goes round them", func(t *testing.T) {
		checkListenersAdmit(t, name, clusterSubnet, "192.0.2.7/32", officeRange)
		for _, kind := range []string{"api", "etcd"} {
			if pool := clusterPool(t, name, kind); len(pool.Members) != 3 || pool.MonitorID == "" {
				t.Errorf("the %s pool has %d members and the monitor %q", kind, len(pool.Members), pool.MonitorID)
			}
		}
		checkPortOpenTo(t, name, fragments.APIServerPort, clusterSubnet)
		checkPortOpenTo(t, name, fragments.EtcdPort, clusterSubnet)
		checkPortOpenTo(t, name, fragments.EtcdPeerPort)
	})

	step("F5 quiet connections last", func(t *testing.T) {
		if listener := clusterListener(t, name, "api"); min(listener.TimeoutClientData, listener.TimeoutMemberData) < 3_600_000 {
			t.Errorf("the timeouts are %d and %d ms", listener.TimeoutClientData, listener.TimeoutMemberData)
		}
	})

	step("only masters were given the CAs, and no longer are", func(t *testing.T) {
		for _, server := range labtest.Servers(t, name) {
			values := labtest.Values(t, server)
			if isMaster := strings.Contains(server.Name, "-master-"); isMaster != (values[fragments.KeysURL] != "") || values[fragments.Keys] != "" {
				t.Errorf("%s has the keys' URL %q, or the keys themselves", server.Name, values[fragments.KeysURL])
			} else if isMaster {
				checkKeysAnswer(t, values, http.StatusForbidden)
			}
		}
	})

	step("F9 an application credential can read", func(t *testing.T) {
		reader, _ := proxiedUser(t, faultproxy.Options{}, applicationCredential(t)...)
		checkCanRead(t, reader, name)
	})

	deleteImage()
	ids := lastingIDs(t, name)
	step("F10 another member can read", func(t *testing.T) { checkCanRead(t, other, name) })

	for _, change := range []struct {
		name       string
		args, want []string
	}{
		{"F3 the list is emptied", []string{"--labels", "master_lb_allowed_cidrs="}, nil},
		{"the list is set", []string{"--labels", "api_master_lb_allowed_cidrs=" + officeRange}, []string{clusterSubnet, officeRange}},
		{"the list is replaced, though Heat holds a listener for failed", []string{"replace", "labels/master_lb_allowed_cidrs=" + branchRange}, []string{clusterSubnet, branchRange}},
		{"a range is added", []string{"add", "labels/master_lb_allowed_cidrs=" + officeRange}, []string{clusterSubnet, branchRange, officeRange}},
		{"F3 the list is removed", []string{"remove", "labels/master_lb_allowed_cidrs"}, nil},
	} {
		step("F15 by another member, without the image: "+change.name, func(t *testing.T) {
			if slices.Contains(change.args, "replace") {
				markListenerFailed(t, name)
			}
			result := other.Must(t, append([]string{"cluster", "update", name, "--wait"}, change.args...)...)
			if saysOpen := strings.Contains(result.Stderr, "lets everyone in"); saysOpen != (change.want == nil) || !strings.Contains(result.Stdout, "UPDATE_COMPLETE") {
				t.Errorf("got %s", result)
			}
			checkListenersAdmit(t, name, change.want...)
			checkSameItems(t, "ids of servers, listeners, pools, monitors and members", lastingIDs(t, name), ids)
			if len(change.want) > 2 {
				checkOrderIsNoChange(t, name)
			}
		})
	}

	step("F15 no server was rebuilt or restarted", func(t *testing.T) {
		for _, server := range labtest.Servers(t, name) {
			actions := labtest.List[instanceactions.InstanceAction](t, labtest.Cloud(t, lab.Member).Nova, "servers/"+server.ID+"/os-instance-actions", "instanceActions")
			if len(actions) != 1 {
				t.Errorf("%s has seen %v", server.Name, actions)
			}
		}
	})

	step("F10 another member deletes it", func(t *testing.T) { deleteCluster(t, other, name) })
}

func markListenerFailed(t *testing.T, name string) {
	t.Helper()
	heat := labtest.Cloud(t, lab.Member).Heat
	stack := labtest.List[struct{ ID string }](t, heat, "stacks?name="+name, "stacks")[0]
	labtest.Check(t, stackresources.MarkUnhealthy(t.Context(), heat, name, stack.ID, "api_listener", stackresources.MarkUnhealthyOpts{MarkUnhealthy: true}).Err)
}

func checkKeysAnswer(t *testing.T, values standin.Values, want int) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, values[fragments.KeysURL], nil)
	labtest.Check(t, err)
	request.Header = http.Header{"X-Auth-Token": {values[fragments.KeysToken]}, "Accept": {"text/plain"}}
	response, err := http.DefaultClient.Do(request)
	labtest.Check(t, err)
	defer response.Body.Close()
	if response.StatusCode != want {
		t.Errorf("a master's token gets %s for the CAs", response.Status)
	}
}

func checkCanRead(t *testing.T, user *labtest.User, name string) {
	t.Helper()
	shown := showCluster(t, user, name)
	if shown.Status != "CREATE_COMPLETE" || len(shown.Masters) != 3 || len(shown.Nodes) != 3 || !strings.HasPrefix(shown.APIAddress, "https://127.") {
		t.Errorf("show gives %+v", shown)
	}
	if byUUID := showCluster(t, user, shown.UUID); byUUID.APIAddress != shown.APIAddress {
		t.Errorf("show by UUID gives %+v", byUUID)
	}
	if list, want := user.Must(t, "coe", "cluster", "list", "-f", "value").Stdout, shown.UUID+" "+name+" lab-key 3 3 CREATE_COMPLETE"; !strings.Contains(list, want) {
		t.Errorf("list lacks %q:\n%s", want, list)
	}
	if events := user.Must(t, "cluster", "events", name, "-f", "csv").Stdout; !strings.Contains(events, "kube_minions/2") || secretText.MatchString(events) {
		t.Errorf("want the nested stack's events and no secret:\n%s", events)
	}
	result := user.Must(t, "cluster", "config", name)
	path := filepath.Join(user.Home, "config")
	kubeconfig, err := os.ReadFile(path)
	labtest.Check(t, err)
	info, err := os.Stat(path)
	labtest.Check(t, err)
	if !strings.Contains(string(kubeconfig), "server: "+shown.APIAddress) || info.Mode().Perm() != 0o600 {
		t.Errorf("the kubeconfig lacks the server, or has the mode %s", info.Mode())
	}
	if !strings.HasPrefix(result.Stdout, "export KUBECONFIG=") || !strings.Contains(result.Stderr, "expires at") { // F16
		t.Errorf("config printed %s", result)
	}
	mustFailWith(t, user, []string{"cluster", "config", name}, "--force")
}

// checkOrderIsNoChange is F6.
func checkOrderIsNoChange(t *testing.T, name string) {
	t.Helper()
	user, proxy := proxiedUser(t, faultproxy.Options{})
	for _, list := range []string{officeRange + "," + branchRange, branchRange + "," + officeRange} {
		result := user.Must(t, "cluster", "update", name, "--labels", "master_lb_allowed_cidrs="+list)
		if changes := proxy.Calls(faultproxy.Changes); len(changes) > 0 || !strings.Contains(result.Stdout, "No change") {
			t.Errorf("the same list made %d changes: %s", len(changes), result)
		}
	}
}

func TestF4OVNLeavesTheListToSecurityGroups(t *testing.T) {
	t.Parallel()
	template := smallTemplate(t, map[string]any{"master_lb_enabled": true, "labels": map[string]any{
		"octavia_provider": "ovn", "octavia_lb_healthcheck": "No", "master_lb_allowed_cidrs": officeRange,
	}})
	user, name := labtest.As(t, lab.Member), labtest.Name(t, "ovn")
	user.Must(t, createArgs(name, template, "--node-count", "0", "--wait")...)
	checkSameItems(t, "the API listener's allowed_cidrs", clusterListener(t, name, "api").AllowedCIDRs, nil)
	if pool := clusterPool(t, name, "api"); pool.LBMethod != "SOURCE_IP_PORT" || pool.MonitorID != "" {
		t.Errorf("the pool has the algorithm %s and the monitor %q", pool.LBMethod, pool.MonitorID)
	}
	checkPortOpenTo(t, name, fragments.APIServerPort, clusterSubnet, officeRange)
	checkPortOpenTo(t, name, fragments.EtcdPort, clusterSubnet, officeRange)

	user.Must(t, "cluster", "update", name, "--labels", "master_lb_allowed_cidrs=", "--wait")
	checkPortOpenTo(t, name, fragments.APIServerPort, clusterSubnet, everyone)
	checkPortOpenTo(t, name, fragments.EtcdPort, clusterSubnet)
	deleteCluster(t, user, name)
}

func TestF1SingleMasterOnACloudWithoutBarbicanOrOctavia(t *testing.T) {
	t.Parallel()
	template := smallTemplate(t, map[string]any{"labels": map[string]any{"master_lb_allowed_cidrs": officeRange, "wait_for_nodes": false}})
	user, _ := proxiedUser(t, faultproxy.Options{Hide: []string{"key-manager", "load-balancer"}})
	name := labtest.Name(t, "bare")
	defer labtest.SilenceNodes(t, name+"-*")()
	mustFailWith(t, user, createArgs(name, template, "--master-lb-enabled"), "master_lb_provider=haproxy")

	if result := user.Must(t, createArgs(name, template, "--node-count", "0", "--wait")...); !strings.Contains(result.Stderr, "is an administrator of the cluster") {
		t.Errorf("no warning about the keys: %s", result)
	}
	checkPortOpenTo(t, name, fragments.APIServerPort, clusterSubnet, officeRange)
	ca := user.Must(t, "ca", "show", name).Stdout

	user.Must(t, "cluster", "update", name, "--labels", "master_lb_allowed_cidrs="+branchRange, "--wait")
	checkPortOpenTo(t, name, fragments.APIServerPort, clusterSubnet, branchRange)
	if after := user.Must(t, "ca", "show", name).Stdout; after != ca || !strings.Contains(ca, "BEGIN CERTIFICATE") {
		t.Errorf("the CA was\n%s\nand is\n%s", ca, after)
	}
	for _, command := range [][]string{{"cluster", "show"}, {"cluster", "events"}, {"stack", "show"}} {
		if result := user.Must(t, append(command, name, "--debug")...); secretText.MatchString(result.String()) {
			t.Errorf("%v shows a secret", command)
		}
	}
	deleteCluster(t, user, name)
}
