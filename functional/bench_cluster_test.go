//go:build bench

package functional

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack"
	"github.com/gophercloud/gophercloud/v2/openstack/containerinfra/v1/clusters"
	"github.com/gophercloud/gophercloud/v2/openstack/containerinfra/v1/clustertemplates"
	"github.com/gophercloud/gophercloud/v2/openstack/orchestration/v1/stackresources"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
)

const (
	benchMasters = 3
	benchWorkers = 3
	benchLimit   = 15 * time.Minute
)

// BenchmarkServersExist times a 3+3 cluster from the request until Nova has all six servers ACTIVE,
// for Magnum's stock Heat driver and then for stoker. Both have two load balancers and a floating IP for the API.
func BenchmarkServersExist(b *testing.B) {
	var stock, ours time.Duration
	for b.Loop() {
		stock += timeStockDriver(b)
		ours += timeStoker(b)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(stock.Seconds()/float64(b.N), "magnum-s")
	b.ReportMetric(ours.Seconds()/float64(b.N), "stoker-s")
	b.ReportMetric(ours.Seconds()/stock.Seconds(), "ratio")
	if 2*ours > stock {
		b.Errorf("stoker took %s, more than half of Magnum's %s", ours, stock)
	}
}

func allServersActive(b *testing.B, name string) bool {
	b.Helper()
	active := labtest.List[struct{}](b, labtest.Cloud(b, lab.Member).Nova, "servers?status=ACTIVE&name=^"+name, "servers")
	return len(active) == benchMasters+benchWorkers
}

// timeUntil asks done twice a second, and returns the time since start when it says yes.
func timeUntil(b *testing.B, start time.Time, done func() bool) time.Duration {
	b.Helper()
	for ; !done(); time.Sleep(500 * time.Millisecond) {
		if time.Since(start) > benchLimit {
			b.Fatalf("not done after %s", benchLimit)
		}
	}
	return time.Since(start)
}

func timeStoker(b *testing.B) time.Duration {
	b.Helper()
	user, name := labtest.As(b, lab.Member), labtest.Name(b, "bench")
	template := labtest.Template(b, map[string]any{"labels": map[string]any{"master_lb_floating_ip_enabled": true}})
	labtest.Binary(b)
	start := time.Now()
	user.Must(b, "cluster", "create", name, "--cluster-template", template,
		"--master-count", fmt.Sprint(benchMasters), "--node-count", fmt.Sprint(benchWorkers))
	took := timeUntil(b, start, func() bool { return allServersActive(b, name) })
	user.Must(b, "cluster", "wait", name)
	b.Logf("stoker: servers after %s, CREATE_COMPLETE after %s", took.Round(time.Second), time.Since(start).Round(time.Second))
	user.Must(b, "cluster", "delete", name, "--wait")
	return took
}

func timeStockDriver(b *testing.B) time.Duration {
	b.Helper()
	cloud, name, ctx := labtest.Cloud(b, lab.Member), labtest.Name(b, "stock"), b.Context()
	magnum, err := openstack.NewContainerInfraV1(cloud.Heat.ProviderClient, gophercloud.EndpointOpts{})
	labtest.Check(b, err)
	template, err := clustertemplates.Create(ctx, magnum, clustertemplates.CreateOpts{
		Name: name, COE: "kubernetes", ImageID: "fedora-coreos", ExternalNetworkID: "public", KeyPairID: "lab-key",
		FlavorID: "m1.small", MasterFlavorID: "m1.medium", NetworkDriver: "calico", MasterLBEnabled: new(true),
		FloatingIPEnabled: new(false), Labels: map[string]string{"master_lb_floating_ip_enabled": "true"},
	}).Extract()
	labtest.Check(b, err)
	defer clustertemplates.Delete(ctx, magnum, template.UUID)

	start := time.Now()
	id, err := clusters.Create(ctx, magnum, clusters.CreateOpts{
		Name: name, ClusterTemplateID: template.UUID, MasterCount: new(benchMasters), NodeCount: new(benchWorkers),
	}).Extract()
	labtest.Check(b, err)
	var took time.Duration
	var lastLook time.Time
	answered := map[string]bool{}
	timeUntil(b, start, func() bool {
		if took == 0 && allServersActive(b, name) {
			took = time.Since(start)
		}
		if time.Since(lastLook) < 2*time.Second {
			return false
		}
		defer func() { lastLook = time.Now() }()
		cluster, err := clusters.Get(ctx, magnum, id).Extract()
		labtest.Check(b, err)
		if strings.HasSuffix(cluster.Status, "FAILED") {
			b.Fatalf("Magnum's cluster is %s: %s", cluster.Status, cluster.StatusReason)
		}
		if cluster.StackID != "" {
			answerDeployments(b, cloud.Heat, cluster.StackID, answered)
		}
		return took > 0 && cluster.Status == "CREATE_COMPLETE"
	})
	b.Logf("Magnum: servers after %s, CREATE_COMPLETE after %s", took.Round(time.Second), time.Since(start).Round(time.Second))

	labtest.Check(b, clusters.Delete(ctx, magnum, id).Err)
	timeUntil(b, time.Now(), func() bool { return gophercloud.ResponseCodeIs(clusters.Get(ctx, magnum, id).Err, http.StatusNotFound) })
	return took
}

// answerDeployments reports success for each software deployment, as the agent on Magnum's nodes would.
// The costly list of nested resources is read only when one is waiting, so that it does not slow Magnum down.
func answerDeployments(b *testing.B, heat *gophercloud.ServiceClient, stack string, answered map[string]bool) {
	b.Helper()
	type deployment struct{ ID, Status string }
	if !slices.ContainsFunc(labtest.List[deployment](b, heat, "software_deployments", "software_deployments"), func(d deployment) bool {
		return d.Status == "IN_PROGRESS" && !answered[d.ID]
	}) {
		return
	}
	for _, resource := range labtest.List[stackresources.Resource](b, heat, "stacks/"+stack+"/resources?nested_depth=9", "resources") {
		if resource.Type != "OS::Heat::SoftwareDeployment" || resource.PhysicalID == "" || answered[resource.PhysicalID] {
			continue
		}
		self := slices.IndexFunc(resource.Links, func(link gophercloud.Link) bool { return link.Rel == "self" })
		options := &gophercloud.RequestOpts{OkCodes: []int{http.StatusOK}}
		_, err := heat.Post(b.Context(), resource.Links[self].Href+"/signal", map[string]int{"deploy_status_code": 0}, nil, options) //nolint:bodyclose // gophercloud closes it.
		labtest.Check(b, err)
		answered[resource.PhysicalID] = true
	}
}

// BenchmarkClusterList compares the medians of whole commands, in a project with two clusters.
func BenchmarkClusterList(b *testing.B) {
	user := labtest.As(b, lab.Member)
	template := labtest.Template(b, map[string]any{"master_lb_enabled": false})
	for range 2 {
		user.Must(b, "cluster", "create", labtest.Name(b, "listed"), "--cluster-template", template, "--node-count", "0", "--wait")
	}
	var ours, theirs time.Duration
	for b.Loop() {
		ours += medianRunTime(b, 9, 0, user.Env, labtest.Binary(b), "cluster", "list")
		theirs += medianRunTime(b, 5, 0, user.Env, "openstack", "stack", "list")
	}
	reportSpeedUp(b, ours, theirs, "openstack", 5)
}
