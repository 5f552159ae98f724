package hot

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/stoker-k8s/stoker/templates/spec"
)

// Heat's default limits.
const (
	maxResources     = 1000
	maxTemplateBytes = 512 << 10
	maxRequestBytes  = 1 << 20
)

// spareResources is room for what an update removes only at its end: old wait conditions and security group rules.
const spareResources = 20

// secretBytes is room for the secret parameters. They end up in user data, which Nova limits to this.
const secretBytes = 48 << 10

// MaxWorkers returns the most workers that the cluster's stack can boot at once within
// Heat's default limits: 1,000 resources, 512 KiB for a template and 1 MiB for a request.
func MaxWorkers(c *spec.Cluster) (int, error) {
	one, err := measure(c, 1)
	if err != nil {
		return 0, err
	}
	two, err := measure(c, 2)
	if err != nil {
		return 0, err
	}
	limits := usage{maxResources - spareResources, maxTemplateBytes, maxTemplateBytes, maxRequestBytes}
	most := math.MaxInt
	for i, limit := range limits {
		if one[i] > limit {
			return 0, nil
		}
		most = min(most, 1+(limit-one[i])/(two[i]-one[i]))
	}
	return most, nil
}

// usage is a stack's resources, and the bytes of its root template, its nested template and its request.
type usage [4]int

// measure builds the cluster with count new workers, whose serials are as long as any will be.
func measure(c *spec.Cluster, count int) (usage, error) {
	probe := *c
	probe.NodeGroups = slices.Clone(c.NodeGroups)
	workers := probe.Workers()
	workers.Nodes, workers.NextSerial = nil, workers.NextSerial+maxResources
	workers.Grow(count, c.Operation.Generation)
	stack, resources, err := buildCluster(&probe)
	if err != nil {
		return usage{}, err
	}
	request, err := json.Marshal([]any{string(stack.Template), string(stack.Environment), stack.Files, stack.Parameters})
	if err != nil {
		return usage{}, err
	}
	return usage{resources, len(stack.Template), len(stack.Files[workersFile]), len(request) + secretBytes}, nil
}

// checkWorkerCount lets a cluster that does not grow pass, whatever its size.
func checkWorkerCount(c *spec.Cluster) error {
	workers := c.Workers().Nodes
	if !slices.ContainsFunc(workers, c.Booting) {
		return nil
	}
	most, err := MaxWorkers(c)
	if err == nil && len(workers) > most {
		err = fmt.Errorf("%d workers do not fit a Heat stack of 1,000 resources and 512 KiB: with these settings the most is %d"+
			"\n  workers without floating IPs or volumes take less room", len(workers), most)
	}
	return err
}
