package hot

import (
	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/heatgen"
	"github.com/stoker-k8s/stoker/heatgen/resource/heat"
	"github.com/stoker-k8s/stoker/templates/spec"
)

func (b *builder) addMasters(masters []machine, cluster values) error {
	g := b.c.Masters()
	var role values
	if b.bootingCount(g) > 0 {
		handle := b.addHandle(g)
		role = cluster.with(b.addWait(g, handle)).with(b.keyValues(handle)).with(b.joinValues())
	}
	group := b.addServerGroup(g)
	for i, m := range masters {
		userData := noUserData
		if b.c.Booting(m.node) {
			all := role.with(m.values(i == 0 && b.c.Operation.Generation == 1))
			if err := b.checkValues(g.Role, all); err != nil {
				return err
			}
			userData = b.fill(g.Role, heatgen.GetFile(userDataFile(g.Role)), all)
		}
		_, name := ServerResource(spec.Master, m.node)
		heatgen.Add(b.t, name, b.server(m, group, userData), b.net.routed)
	}
	return nil
}

// keyValues says how masters get the certificate authorities.
func (b *builder) keyValues(handle heatgen.Ref[heat.WaitConditionHandle]) values {
	if b.c.Cloud.KeysInStack {
		return values{fragments.Keys: b.secret(ParamKeys)}
	}
	return values{fragments.KeysURL: b.secret(ParamKeysURL), fragments.KeysToken: handle.Attr("token")}
}
