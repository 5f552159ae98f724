package hot_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/stoker-k8s/stoker/templates/hot"
	"github.com/stoker-k8s/stoker/templates/spec"
)

var roomyRanges = labels("fixed_subnet_cidr", "10.0.0.0/21", "calico_ipv4pool", "10.128.0.0/12", "flannel_network_cidr", "10.128.0.0/12")

func TestTheLargestClusterFitsAndOneMoreIsRefused(t *testing.T) {
	longIDs := func(t *spec.ClusterTemplate, r *spec.Request) {
		t.ImageID, t.FlavorID, r.Name = strings.Repeat("i", 255), strings.Repeat("f", 255), strings.Repeat("n", 200)
	}
	for name, test := range map[string]struct {
		changes []change
		atLeast int
	}{
		"bare":         {[]change{noFloatingIPs}, 450},
		"floating IPs": {nil, 300},
		"volumes":      {[]change{volumes, containerVolumes}, 175},
		"long names":   {[]change{noFloatingIPs, longIDs}, 250},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, append(test.changes, roomyRanges, counts(3, 0))...)
			most, err := hot.MaxWorkers(c)
			if err != nil || most < test.atLeast {
				t.Fatalf("MaxWorkers: %d, %v; want at least %d", most, err, test.atLeast)
			}
			c.Workers().Grow(most, 1)
			stack := build(t, c)
			nested := stack.Files["kube_minions.yaml"]
			request, _ := json.Marshal([]any{string(stack.Template), stack.Files, stack.Parameters})
			resources := len(read(t, stack.Template).Resources) + len(read(t, nested).Resources)
			if resources > 1000 || max(len(stack.Template), len(nested)) > 512<<10 || len(request) > 1<<20 {
				t.Errorf("%d workers: %d resources, templates of %d and %d bytes, a request of %d",
					most, resources, len(stack.Template), len(nested), len(request))
			}

			c.Workers().Grow(1, 1)
			if _, err := hot.Cluster(c); err == nil || !strings.Contains(err.Error(), "the most is "+strconv.Itoa(most)) {
				t.Errorf("%d workers: %v", most+1, err)
			}
		})
	}
}

func BenchmarkCluster(b *testing.B) {
	for _, workers := range []int{3, 300} {
		b.Run(strconv.Itoa(workers), func(b *testing.B) {
			c := newCluster(b, roomyRanges, counts(3, workers))
			for b.Loop() {
				build(b, c)
			}
		})
	}
}
