package hot

import (
	"fmt"
	"maps"

	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/heatgen"
	"github.com/stoker-k8s/stoker/templates/node"
	"github.com/stoker-k8s/stoker/templates/spec"
)

// noUserData is what a node keeps in the stack after the operation that made it. So its
// tokens leave the stack, and later changes to the user data do not concern its server.
var noUserData heatgen.String = heatgen.Str("")

func userDataFile(role spec.Role) string { return string(role) + ".user-data" }

// loadUserData stores the text of each role that has booting nodes, once. node.UserData refuses what is too large for Nova.
func (b *builder) loadUserData() error {
	for _, g := range []*spec.NodeGroup{b.c.Masters(), b.c.Workers()} {
		if b.bootingCount(g) == 0 {
			continue
		}
		data, err := node.UserData(b.c, g)
		if err != nil {
			return err
		}
		b.stack.UserData[g.Role] = data
		b.stack.Files[userDataFile(g.Role)] = data.Text
	}
	return nil
}

// values holds what replaces the placeholders of user data. A nil value does not apply, and becomes empty.
type values map[fragments.Value]heatgen.String

func (v values) with(more values) values {
	all := maps.Clone(v)
	maps.Copy(all, more)
	return all
}

// clusterValues returns the values that all nodes share. Credentials start out empty, and each role adds its own.
func (b *builder) clusterValues(api endpoint, masters []machine) values {
	addresses := make(heatgen.Seq, len(masters))
	for i, m := range masters {
		addresses[i] = m.address
	}
	return values{
		fragments.SubnetCIDR:       b.net.cidr,
		fragments.APIAddress:       api.address,
		fragments.APIPublicAddress: api.publicAddress,
		fragments.EtcdAddress:      api.etcdAddress,
		fragments.MasterAddresses:  heatgen.ListJoin(",", addresses),
		fragments.SignalURL:        nil,
		fragments.SignalToken:      nil,
		fragments.Keys:             nil,
		fragments.KeysURL:          nil,
		fragments.KeysToken:        nil,
	}
}

func (b *builder) joinValues() values {
	return values{fragments.JoinCredential: b.secret(ParamJoinCredential)}
}

// values returns those that differ between the nodes of a role.
func (m machine) values(startsCluster bool) values {
	bootstrap := heatgen.Str("join")
	if startsCluster {
		bootstrap = "init"
	}
	return values{
		fragments.Bootstrap:         bootstrap,
		fragments.NodeName:          heatgen.Str(m.name),
		fragments.NodeAddress:       m.address,
		fragments.NodePublicAddress: m.publicAddress,
		fragments.EtcdVolumeID:      m.etcdVolume,
		fragments.ContainerVolumeID: m.containerVolume,
	}
}

// checkValues keeps a placeholder from reaching a node.
func (b *builder) checkValues(role spec.Role, all values) error {
	for _, name := range b.stack.UserData[role].Values {
		if _, known := all[name]; !known {
			return fmt.Errorf("the user data of %ss asks for %s, which the stack does not know", role, name)
		}
	}
	return nil
}

// fill replaces in text those of the values that the role's user data asks for.
func (b *builder) fill(role spec.Role, text heatgen.String, v values) heatgen.String {
	params := heatgen.Dict{}
	for _, name := range b.stack.UserData[role].Values {
		if value, known := v[name]; known {
			params[name.Placeholder()] = firstSet(value, heatgen.Str(""))
		}
	}
	return heatgen.StrReplace(text, params)
}
