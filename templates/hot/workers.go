package hot

import (
	"github.com/stoker-k8s/stoker/heatgen"
	"github.com/stoker-k8s/stoker/heatgen/resource/cinder"
	"github.com/stoker-k8s/stoker/heatgen/resource/neutron"
	"github.com/stoker-k8s/stoker/templates/spec"
)

const workersFile = WorkersResource + ".yaml"

// addWorkers puts the workers' servers, and nothing else, into a nested stack,
// because cluster-autoscaler counts each resource there as a node.
func (b *builder) addWorkers(workers []machine, cluster values) error {
	g := b.c.Workers()
	nested := heatgen.New(version, "The servers of a cluster's workers, named by serial number.")
	inputs := heatgen.Dict{}
	pass := func(name string, value heatgen.Value, p heatgen.Parameter) heatgen.Param {
		inputs[name] = value
		return nested.AddParameter(name, p)
	}

	var group, parts, roleUserData heatgen.Param
	partsBySerial := heatgen.Dict{}
	if serverGroup := b.addServerGroup(g); len(workers) > 0 {
		group = pass("server_group", serverGroup, heatgen.Parameter{Description: "The server group that places the servers."})
		parts = pass("nodes", partsBySerial, heatgen.Parameter{
			Type: heatgen.JSONType, Description: "The port, address and volumes of each server.",
		})
	}
	if b.bootingCount(g) > 0 {
		role := cluster.with(b.joinValues())
		if b.waitsForNodes() {
			role = role.with(b.addWait(g, b.addHandle(g)))
		}
		if err := b.checkValues(g.Role, role.with(machine{}.values(false))); err != nil {
			return err
		}
		roleUserData = pass("user_data", b.fill(g.Role, heatgen.GetFile(userDataFile(g.Role)), role), heatgen.Parameter{
			Description: "The user data of new servers, less the values that differ between them.", Hidden: true,
		})
	}

	ids := heatgen.Dict{}
	for _, m := range workers {
		_, serial := ServerResource(spec.Worker, m.node)
		partsBySerial[serial], m = m.passThrough(parts, serial)
		userData := noUserData
		if b.c.Booting(m.node) {
			userData = b.fill(g.Role, roleUserData, m.values(false))
		}
		ids[serial] = heatgen.Add(nested, serial, b.server(m, group, userData))
	}
	nested.AddOutput("refs_map", heatgen.Output{Description: "The id of each server, by serial number.", Value: ids})

	text, err := nested.YAML()
	if err != nil {
		return err
	}
	b.stack.Files[workersFile] = string(text)
	heatgen.Add(b.t, WorkersResource, heatgen.Generic{Type: workersFile, Properties: inputs}, b.net.routed)
	return nil
}

// passThrough returns what the root stack sends under key in a JSON parameter, and the worker as the nested stack sees it.
func (m machine) passThrough(parameter heatgen.Param, key string) (heatgen.Dict, machine) {
	sent := heatgen.Dict{}
	pass := func(part string, value heatgen.String) heatgen.String {
		sent[part] = value
		return parameter.At(heatgen.Str(key), heatgen.Str(part))
	}
	inside := machine{
		node:    m.node,
		name:    m.name,
		port:    heatgen.Existing[neutron.Port](pass("port", m.port)),
		address: pass("address", m.address),
	}
	if m.bootVolume != nil {
		inside.bootVolume = heatgen.Existing[cinder.Volume](pass("boot_volume", m.bootVolume))
	}
	if m.containerVolume != nil {
		inside.containerVolume = heatgen.Existing[cinder.Volume](pass("container_volume", m.containerVolume))
	}
	return sent, inside
}
