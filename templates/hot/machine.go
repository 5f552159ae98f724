package hot

import (
	"github.com/stoker-k8s/stoker/heatgen"
	"github.com/stoker-k8s/stoker/heatgen/resource/cinder"
	"github.com/stoker-k8s/stoker/heatgen/resource/neutron"
	"github.com/stoker-k8s/stoker/heatgen/resource/nova"
	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// machine is what a node has besides its server. A part that it lacks is nil.
type machine struct {
	node                                    spec.Node
	name                                    string
	port                                    heatgen.ID[neutron.Port]
	address, publicAddress                  heatgen.String
	bootVolume, etcdVolume, containerVolume volume
	// portResource is port, in the root stack only.
	portResource heatgen.AnyRef
}

type volume = heatgen.ID[cinder.Volume]

func portName(role spec.Role, n spec.Node) string { return resourcePrefix(role, n) + "_port" }

// addMachines adds each node's port, floating IP and volumes. The ports may also use sharedAddress, if that is set.
func (b *builder) addMachines(g *spec.NodeGroup, sharedAddress heatgen.String, groups ...securityGroup) []machine {
	var pairs []neutron.AddressPair
	if sharedAddress != nil {
		pairs = []neutron.AddressPair{{IPAddress: sharedAddress}}
	}
	machines := make([]machine, len(g.Nodes))
	for i, n := range g.Nodes {
		m := machine{node: n, name: b.c.NodeName(g, n)}
		prefix := resourcePrefix(g.Role, n)
		port := heatgen.Add(b.t, portName(g.Role, n), neutron.Port{
			Name:                heatgen.Str(m.name),
			Network:             b.net.id,
			FixedIPs:            []neutron.FixedIP{{Subnet: b.net.subnet}},
			SecurityGroups:      groups,
			AllowedAddressPairs: pairs,
		})
		m.portResource, m.port, m.address = port, port, portAddress(port)

		switch {
		case b.c.FloatingIPEnabled && g.Role == spec.Master:
			m.publicAddress = b.addEarlyFloatingIP(prefix, port)
		case b.c.FloatingIPEnabled:
			ip := heatgen.Add(b.t, prefix+"_floating_ip", neutron.FloatingIP{FloatingNetwork: b.net.external, PortID: port}, b.net.routed)
			m.publicAddress = ip.Attr("floating_ip_address")
		}

		addVolume := func(use string, size int, volumeType *label.Label[string], image heatgen.String) volume {
			if size == 0 {
				return nil
			}
			return heatgen.Add(b.t, prefix+"_"+use+"_volume", cinder.Volume{
				Name: heatgen.Str(m.name + "-" + use), Size: heatgen.Int(size),
				VolumeType: heatgen.Optional(volumeType.Get(b.c.Labels)), Image: image,
			})
		}
		m.bootVolume = addVolume("boot", label.BootVolumeSize.Get(b.c.Labels), label.BootVolumeType, heatgen.Str(n.ImageID))
		if g.Role == spec.Master {
			m.etcdVolume = addVolume("etcd", label.EtcdVolumeSize.Get(b.c.Labels), label.EtcdVolumeType, nil)
		}
		m.containerVolume = addVolume("container", b.c.DockerVolumeSize, label.DockerVolumeType, nil)
		machines[i] = m
	}
	return machines
}

func (b *builder) addServerGroup(g *spec.NodeGroup) heatgen.String {
	name := string(g.Role) + "s"
	return heatgen.Add(b.t, name+"_server_group", nova.ServerGroup{
		Name:     b.name(name),
		Policies: heatgen.Strs(label.ServerGroupPolicies.Get(b.c.Labels)...),
	})
}

// server describes a node's server so that no update can touch it. New user data is ignored.
// Another image or flavor asks for a replacement, which neverReplaceNodes turns into a failure;
// by default Heat would rebuild or resize the server.
func (b *builder) server(m machine, group, userData heatgen.String) nova.Server {
	s := nova.Server{
		Name:                 heatgen.Str(m.name),
		Flavor:               heatgen.Str(m.node.FlavorID),
		FlavorUpdatePolicy:   heatgen.Str("REPLACE"),
		AvailabilityZone:     heatgen.Optional(label.AvailabilityZone.Get(b.c.Labels)),
		Networks:             []nova.Network{{Port: m.port}},
		SchedulerHints:       heatgen.Dict{"group": group},
		UserDataFormat:       heatgen.Str("RAW"),
		UserDataUpdatePolicy: heatgen.Str("IGNORE"),
		UserData:             userData,
	}
	if m.bootVolume == nil {
		s.Image, s.ImageUpdatePolicy = heatgen.Str(m.node.ImageID), heatgen.Str("REPLACE")
	} else {
		s.BlockDeviceMappingV2 = []nova.BlockDevice{{VolumeID: m.bootVolume, BootIndex: heatgen.Int(0)}}
	}
	for _, data := range []volume{m.etcdVolume, m.containerVolume} {
		if data != nil {
			s.BlockDeviceMappingV2 = append(s.BlockDeviceMappingV2, nova.BlockDevice{VolumeID: data, BootIndex: heatgen.Int(-1)})
		}
	}
	return s
}
