package hot

import (
	"errors"

	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/heatgen"
	"github.com/stoker-k8s/stoker/heatgen/resource/heat"
	"github.com/stoker-k8s/stoker/templates/node"
	"github.com/stoker-k8s/stoker/templates/spec"
)

// version is the oldest that has every function in use, and the one of Magnum's own templates.
const version = heatgen.Queens

// builder writes one cluster's stack.
type builder struct {
	c     *spec.Cluster
	t     *heatgen.Template
	stack *Stack
	net   network
}

// buildCluster also returns the number of resources, nested ones included.
func buildCluster(c *spec.Cluster) (*Stack, int, error) {
	record, err := spec.Encode(c)
	if err != nil {
		return nil, 0, err
	}
	b := &builder{
		c: c,
		t: heatgen.New(version, "A Kubernetes cluster. Change it with stoker, which writes this template from the parameter "+ParamSpec+"."),
		stack: &Stack{
			Files:      map[string]string{},
			Parameters: map[string]string{ParamSpec: string(record)},
			UserData:   map[spec.Role]fragments.UserData{},
		},
	}
	if err := b.loadUserData(); err != nil {
		return nil, 0, err
	}
	b.t.AddParameter(ParamSpec, heatgen.Parameter{
		Description: "The record of the cluster, in JSON.", Comment: "stoker: disable=unused-parameter",
	})
	if c.Cloud.KeysInStack {
		heatgen.Add(b.t, KeysResource, heat.Value{Value: b.secret(ParamKeys)})
	}

	b.net = b.addNetwork()
	groups := b.addSecurityGroups()
	var api endpoint
	if c.Balancer() == spec.HAProxy {
		api = b.addVIPPort(groups.masters)
	}
	masters := b.addMachines(c.Masters(), api.sharedAddress, groups.cluster, groups.masters)
	workers := b.addMachines(c.Workers(), nil, groups.cluster, groups.workers)
	switch c.Balancer() {
	case spec.Amphora, spec.OVN:
		api = b.addOctavia(masters, workers)
	case spec.NoBalancer:
		api = endpoint{address: masters[0].address, publicAddress: masters[0].publicAddress}
	case spec.HAProxy: // Its VIP came first, because the masters' ports name it.
	}

	shared := b.clusterValues(api, masters)
	if err := b.addMasters(masters, shared); err != nil {
		return nil, 0, err
	}
	if err := b.addWorkers(workers, shared); err != nil {
		return nil, 0, err
	}
	b.addOutputs(api, masters, workers)

	var templateErr, environmentErr error
	b.stack.Template, templateErr = b.t.YAML()
	b.stack.Environment, environmentErr = neverReplaceNodes.YAML()
	if err := errors.Join(templateErr, environmentErr); err != nil {
		return nil, 0, err
	}
	return b.stack, b.t.ResourceCount() + len(workers), nil
}

var noReplace = heatgen.ResourceRules{Restricted: []heatgen.Action{heatgen.Replace}}

// neverReplaceNodes fails an update that would replace a part of a node. A replacement
// would boot without user data or lose its disk, so a broken node gets a new serial instead.
var neverReplaceNodes = heatgen.Environment{Resources: map[string]heatgen.ResourceRules{
	"master_*[0-9]": noReplace,
	"*_port":        noReplace,
	"*_volume":      noReplace,
	WorkersResource: {Restricted: noReplace.Restricted, Nested: map[string]heatgen.ResourceRules{"*": noReplace}},
}}

// name gives a thing in the cloud a name that starts with the cluster's.
func (b *builder) name(suffix string) heatgen.Str { return heatgen.Str(b.c.Name + "-" + suffix) }

var secretDescriptions = map[string]string{
	ParamJoinCredential: "The short-lived credential with which new nodes join.",
	ParamKeysURL:        "Where new masters fetch the certificate authorities.",
	ParamKeys:           "The certificate authorities with their keys, on a cloud without a secret store.",
}

// secret reads a hidden parameter, and declares it at its first use.
func (b *builder) secret(name string) heatgen.String {
	if !b.stack.Declares(name) {
		b.stack.Secrets = append(b.stack.Secrets, name)
		b.t.AddParameter(name, heatgen.Parameter{Description: secretDescriptions[name], Default: heatgen.Str(""), Hidden: true})
	}
	return heatgen.GetParam(name)
}

func (b *builder) addOutputs(api endpoint, masters, workers []machine) {
	url := func(host heatgen.String) heatgen.String {
		return heatgen.MakeURL(heatgen.URL{Scheme: heatgen.Str("https"), Host: host, Port: heatgen.Int(node.APIPort(b.c))})
	}
	addresses := func(machines []machine) heatgen.Seq {
		list := heatgen.Seq{}
		for _, m := range machines {
			list = append(list, firstSet(m.publicAddress, m.address))
		}
		return list
	}
	b.t.AddOutput(OutputAPIAddress, heatgen.Output{
		Description: "Where users reach the Kubernetes API.", Value: url(firstSet(api.publicAddress, api.address)),
	})
	b.t.AddOutput(OutputAPIPrivateAddress, heatgen.Output{Description: "Where nodes reach the Kubernetes API.", Value: url(api.address)})
	b.t.AddOutput(OutputMasterAddresses, heatgen.Output{Description: "The address of each master.", Value: addresses(masters)})
	b.t.AddOutput(OutputNodeAddresses, heatgen.Output{Description: "The address of each worker.", Value: addresses(workers)})
	b.t.AddOutput(OutputListeners, heatgen.Output{Description: "The Octavia listeners.", Value: api.listeners})
}

func firstSet(preferred, fallback heatgen.String) heatgen.String {
	if preferred != nil {
		return preferred
	}
	return fallback
}
