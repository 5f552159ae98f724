package hot

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// Heat's default limits, and Nova's fixed one.
const (
	maxResources     = 1000
	maxTemplateBytes = 512 << 10
	maxRequestBytes  = 1 << 20
	maxUserDataBytes = 65535 // after base64
)

// spareResources is room for what an update removes only at its end: old wait conditions and security group rules.
const spareResources = 20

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
	secrets := valueRoom(c, fragments.JoinCredential) + valueRoom(c, fragments.Keys) + valueRoom(c, fragments.KeysURL)
	return usage{resources, len(stack.Template), len(stack.Files[workersFile]), len(request) + secrets}, nil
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

// valueRoom returns the most bytes that a value is expected to take.
func valueRoom(c *spec.Cluster, v fragments.Value) int {
	switch v {
	case fragments.Keys:
		if !c.Cloud.KeysInStack {
			return 0
		}
		return 4 * pairRoom[label.PKIKeyType.Get(c.Labels)]
	case fragments.JoinCredential:
		return 2 * pairRoom[label.PKIKeyType.Get(c.Labels)]
	case fragments.SignalURL, fragments.SignalToken, fragments.KeysURL, fragments.KeysToken:
		return 600
	case fragments.MasterAddresses:
		return len(c.Masters().Nodes) * len("255.255.255.255,")
	default:
		return 64
	}
}

// pairRoom is the size of a certificate and its key as PEM in base64, by key type, rounded up.
var pairRoom = map[string]int{"ECDSA-P256": 1800, "RSA-2048": 4400, "RSA-3072": 5900, "RSA-4096": 7400}

// checkUserDataSize refuses user data that Nova would, once the stack has filled in the values.
func checkUserDataSize(c *spec.Cluster, g *spec.NodeGroup, data fragments.UserData) error {
	size := len(data.Text)
	for _, v := range data.Values {
		size += valueRoom(c, v) - len(v.Placeholder())
	}
	encoded := base64.StdEncoding.EncodedLen(size)
	if encoded <= maxUserDataBytes {
		return nil
	}
	largest := slices.MaxFunc(data.Files, func(a, b fragments.File) int { return cmp.Compare(len(a.Content), len(b.Content)) })
	return fmt.Errorf("the user data of %ss would take %d bytes in base64, and Nova takes %d"+
		"\n  its largest part is %s, with %d bytes before compression",
		g.Role, encoded, maxUserDataBytes, largest.Path, len(largest.Content))
}
