//go:build linux

package hypervisor

import (
	"context"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/machine"
	"github.com/stoker-k8s/stoker/functional/internal/vnet"
)

type port struct {
	ID        string
	NetworkID string `json:"network_id"`
	DeviceID  string `json:"device_id"`
	Addresses []struct {
		SubnetID string     `json:"subnet_id"`
		Address  netip.Addr `json:"ip_address"`
	} `json:"fixed_ips"`
	Pairs []struct {
		Range string `json:"ip_address"`
	} `json:"allowed_address_pairs"`
	Groups  []string `json:"security_groups"`
	Secured bool     `json:"port_security_enabled"`
}

type groupRule struct {
	Group       string `json:"security_group_id"`
	Direction   string
	Protocol    string
	FirstPort   int    `json:"port_range_min"`
	LastPort    int    `json:"port_range_max"`
	RemoteRange string `json:"remote_ip_prefix"`
	RemoteGroup string `json:"remote_group_id"`
}

type floatingIP struct {
	Public  netip.Addr `json:"floating_ip_address"`
	Private netip.Addr `json:"fixed_ip_address"`
}

// network is what Neutron knows of a network that has nodes.
type network struct {
	ports    []port
	rules    []groupRule
	floating []floatingIP
}

// SwitchName names the switch of a Neutron network.
func SwitchName(networkID string) string { return machine.ServerPrefix + networkID }

// locate returns a server's first IPv4 address, and its switch. A node has one interface.
func locate(ctx context.Context, cloud *lab.Cloud, serverID string) (vnet.Port, error) {
	ports, err := lab.List[port](ctx, cloud.Neutron, "ports?device_id="+serverID, "ports")
	if err != nil {
		return vnet.Port{}, err
	}
	for _, p := range ports {
		for _, fixed := range p.Addresses {
			subnets, err := lab.List[struct {
				CIDR    netip.Prefix
				Gateway netip.Addr `json:"gateway_ip"`
			}](ctx, cloud.Neutron, "subnets?ip_version=4&id="+fixed.SubnetID, "subnets")
			if err != nil {
				return vnet.Port{}, err
			}
			if len(subnets) == 1 && subnets[0].Gateway.IsValid() {
				gateway := netip.PrefixFrom(subnets[0].Gateway, subnets[0].CIDR.Bits())
				sw := vnet.Switch{Name: SwitchName(p.NetworkID), Gateway: gateway}
				return vnet.Port{Switch: sw, Name: string(machine.OfServer(serverID)), Address: fixed.Address}, nil
			}
		}
	}
	return vnet.Port{}, fmt.Errorf("server %s has no port on an IPv4 subnet with a gateway", serverID)
}

func networkID(sw vnet.Switch) string { return strings.TrimPrefix(sw.Name, machine.ServerPrefix) }

func readNetwork(ctx context.Context, cloud *lab.Cloud, sw vnet.Switch) (n network, err error) {
	if n.ports, err = lab.List[port](ctx, cloud.Neutron, "ports?network_id="+networkID(sw), "ports"); err != nil || len(n.ports) == 0 {
		return n, err
	}
	groups, ports := url.Values{"ethertype": {"IPv4"}}, url.Values{}
	for _, p := range n.ports {
		ports.Add("port_id", p.ID)
		for _, group := range p.Groups {
			if !slices.Contains(groups["security_group_id"], group) {
				groups.Add("security_group_id", group)
			}
		}
	}
	if n.rules, err = lab.List[groupRule](ctx, cloud.Neutron, "security-group-rules?"+groups.Encode(), "security_group_rules"); err != nil {
		return n, err
	}
	n.floating, err = lab.List[floatingIP](ctx, cloud.Neutron, "floatingips?"+ports.Encode(), "floatingips")
	return n, err
}

// policy returns what Neutron enforces on the server's port, and false if that port is gone.
func (n network) policy(serverID string) (vnet.Policy, bool) {
	i := slices.IndexFunc(n.ports, func(p port) bool { return p.DeviceID == serverID })
	if i < 0 || !n.ports[i].Secured {
		return vnet.Policy{}, i >= 0
	}
	policy := vnet.Policy{Sources: n.ports[i].sources()}
	for _, rule := range n.rules {
		if slices.Contains(n.ports[i].Groups, rule.Group) {
			policy.Rules = append(policy.Rules, vnet.Rule{
				Egress:    rule.Direction == "egress",
				Protocol:  rule.Protocol,
				FirstPort: rule.FirstPort,
				LastPort:  rule.LastPort,
				Remote:    n.remote(rule),
			})
		}
	}
	return policy, true
}

// remote counts a member's allowed address pairs as part of its group, as Neutron's agents do.
func (n network) remote(rule groupRule) []netip.Prefix {
	if rule.RemoteRange != "" {
		return ipv4Ranges(rule.RemoteRange)
	}
	if rule.RemoteGroup == "" {
		return vnet.Anywhere
	}
	var members []netip.Prefix
	for _, p := range n.ports {
		if slices.Contains(p.Groups, rule.RemoteGroup) {
			members = append(members, p.sources()...)
		}
	}
	return members
}

func (p port) sources() []netip.Prefix {
	var texts []string
	for _, fixed := range p.Addresses {
		texts = append(texts, fixed.Address.String())
	}
	for _, pair := range p.Pairs {
		texts = append(texts, pair.Range)
	}
	return ipv4Ranges(texts...)
}

// ipv4Ranges reads addresses and ranges that the cloud has accepted, and leaves out IPv6.
func ipv4Ranges(texts ...string) []netip.Prefix {
	var ranges []netip.Prefix
	for _, text := range texts {
		if !strings.Contains(text, "/") {
			text += "/32"
		}
		if prefix, err := netip.ParsePrefix(text); err == nil && prefix.Addr().Is4() {
			ranges = append(ranges, prefix)
		}
	}
	return ranges
}
