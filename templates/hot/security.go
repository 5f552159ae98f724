package hot

import (
	"fmt"
	"net/netip"
	"strings"

	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/heatgen"
	"github.com/stoker-k8s/stoker/heatgen/resource/neutron"
	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

type securityGroup = heatgen.ID[neutron.SecurityGroup]

// securityGroups holds the group of all nodes, and that of each role.
type securityGroups struct{ cluster, masters, workers securityGroup }

// Protocols that not every Neutron knows by name go by number.
const (
	tcp  heatgen.Str = "tcp"
	udp  heatgen.Str = "udp"
	icmp heatgen.Str = "icmp"
	ipip heatgen.Str = "4"
	vrrp heatgen.Str = "112"
)

const (
	sshPort       = 22
	firstNodePort = 30000
	lastNodePort  = 32767
	lastPort      = 65535
)

var everyone = netip.MustParsePrefix("0.0.0.0/0")

// addSecurityGroups writes inline only the rules that never change, because
// Heat applies a change of inline rules by first deleting all of the group's.
func (b *builder) addSecurityGroups() securityGroups {
	masterRules := []neutron.Rule{fromGroup(tcp, fragments.EtcdPeerPort, fragments.EtcdPeerPort)}
	if b.c.Balancer() == spec.HAProxy {
		masterRules = append(masterRules, fromGroup(vrrp, 0, 0))
	}
	groups := securityGroups{
		cluster: heatgen.Add(b.t, "cluster_security_group", neutron.SecurityGroup{
			Name:        b.name("cluster"),
			Description: heatgen.Str("All traffic between nodes except etcd's, and SSH and ICMP from anywhere"),
			Rules: []neutron.Rule{
				fromGroup(tcp, 1, fragments.EtcdPort-1),
				fromGroup(tcp, fragments.EtcdPeerPort+1, lastPort),
				fromGroup(udp, 0, 0),
				fromGroup(ipip, 0, 0),
				fromAnywhere(tcp, sshPort, sshPort),
				fromAnywhere(icmp, 0, 0),
			},
		}),
	}
	groups.masters = heatgen.Add(b.t, "masters_security_group", neutron.SecurityGroup{
		Name:        b.name("masters"),
		Description: heatgen.Str("The Kubernetes API and etcd"),
		Rules:       masterRules,
	})
	b.admitToMasters(groups.masters)
	groups.workers = heatgen.Add(b.t, "workers_security_group", neutron.SecurityGroup{
		Name:        b.name("workers"),
		Description: heatgen.Str("NodePort services"),
		Rules:       []neutron.Rule{fromAnywhere(tcp, firstNodePort, lastNodePort), fromAnywhere(udp, firstNodePort, lastNodePort)},
	})
	return groups
}

// fromGroup admits the group's own members. Port 0 means every port.
func fromGroup(protocol heatgen.Str, first, last int) neutron.Rule {
	rule := portRule(protocol, first, last)
	rule.RemoteMode = heatgen.Str("remote_group_id")
	return rule
}

func fromAnywhere(protocol heatgen.Str, first, last int) neutron.Rule {
	rule := portRule(protocol, first, last)
	rule.RemoteIPPrefix = heatgen.Str(everyone.String())
	return rule
}

func portRule(protocol heatgen.Str, first, last int) neutron.Rule {
	if first == 0 {
		return neutron.Rule{Protocol: protocol}
	}
	return neutron.Rule{Protocol: protocol, PortRangeMin: heatgen.Int(first), PortRangeMax: heatgen.Int(last)}
}

// admitToMasters opens the API and etcd to the subnet and, where no amphora filters, to the allow-list.
// Each rule is a resource named by its range, so a change of the list touches only the ranges that differ.
func (b *builder) admitToMasters(group securityGroup) {
	admit := func(port int, source string, cidr heatgen.String) {
		heatgen.Add(b.t, fmt.Sprintf("allow_%d_from_%s", port, source), neutron.SecurityGroupRule{
			SecurityGroup: group, Protocol: tcp, PortRangeMin: heatgen.Int(port), PortRangeMax: heatgen.Int(port), RemoteIPPrefix: cidr,
		})
	}
	admitRange := func(port int, cidr netip.Prefix) {
		if b.net.cidr != heatgen.String(heatgen.Str(cidr.String())) { // Neutron refuses a second, equal rule.
			admit(port, strings.NewReplacer(".", "_", "/", "_").Replace(cidr.String()), heatgen.Str(cidr.String()))
		}
	}

	apiPorts := b.apiPorts()
	for _, port := range append(apiPorts, fragments.EtcdPort) {
		admit(port, "subnet", b.net.cidr)
	}
	if b.c.Balancer() == spec.HAProxy {
		admit(fragments.APIServerPort, "subnet", b.net.cidr)
		if label.HAProxyStatsEnabled.Get(b.c.Labels) {
			admit(fragments.HAProxyStatsPort, "subnet", b.net.cidr)
		}
	}
	if b.c.Balancer() == spec.Amphora {
		return
	}
	allowed := label.MasterLBAllowedCIDRs.Get(b.c.Labels)
	for _, cidr := range allowed {
		for _, port := range append(apiPorts, fragments.EtcdPort) {
			admitRange(port, cidr)
		}
	}
	if len(allowed) == 0 {
		for _, port := range apiPorts {
			admitRange(port, everyone)
		}
	}
}

// apiPorts returns the ports of a master at which callers of the API arrive.
func (b *builder) apiPorts() []int {
	switch {
	case b.c.Balancer() != spec.HAProxy:
		return []int{fragments.APIServerPort}
	case label.MasterLBTLSTermination.Get(b.c.Labels):
		return []int{fragments.HAProxyPort, fragments.HAProxyTLSPort}
	default:
		return []int{fragments.HAProxyPort}
	}
}
