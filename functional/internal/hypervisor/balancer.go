//go:build linux

package hypervisor

import (
	"context"
	"errors"
	"net/netip"
	"reflect"
	"slices"
	"time"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/machine"
	"github.com/stoker-k8s/stoker/functional/internal/vnet"
)

type loadBalancer struct {
	ID       string
	Provider string
	VIP      netip.Addr `json:"vip_address"`
	Updated  string     `json:"updated_at"`
}

// balancer carries a load balancer's traffic: as an amphora on a port of its own, or as OVN in the switch.
type balancer struct {
	port      vnet.Port
	ovn       bool
	listeners []vnet.Listener
	// settled is the time of Octavia's last change, once that is known to be applied.
	settled string
}

// syncBalancers follows the switch's load balancers.
func (s *site) syncBalancers(ctx context.Context) error {
	all, err := lab.List[loadBalancer](ctx, s.cloud.Octavia, "lbaas/loadbalancers?vip_network_id="+networkID(s.sw), "loadbalancers")
	if err != nil {
		return err
	}
	for id, b := range s.balancers {
		if !slices.ContainsFunc(all, func(lb loadBalancer) bool { return lb.ID == id }) {
			delete(s.balancers, id)
			err = errors.Join(err, b.remove())
		}
	}
	for _, lb := range all {
		if lb.VIP.Is4() {
			err = errors.Join(err, s.syncBalancer(ctx, lb))
		}
	}
	return err
}

func (s *site) syncBalancer(ctx context.Context, lb loadBalancer) error {
	b := s.balancers[lb.ID]
	if b == nil {
		b = &balancer{port: vnet.Port{Switch: s.sw, Name: machine.ServerPrefix + lb.ID, Address: lb.VIP}, ovn: lb.Provider == "ovn"}
		if !b.ovn {
			if err := b.port.Plug(); err != nil {
				return err
			}
		}
		s.balancers[lb.ID] = b
	}
	if lb.Updated != b.settled {
		if err := b.update(ctx, s.cloud, lb); err != nil {
			return err
		}
	}
	if b.ovn {
		return s.sw.Translate(ctx, lb.VIP, b.listeners)
	}
	return nil
}

func (b *balancer) update(ctx context.Context, cloud *lab.Cloud, lb loadBalancer) error {
	began := time.Now()
	listeners, rules, err := readListeners(ctx, cloud, lb.ID)
	if err == nil && !b.ovn {
		rules = append(rules, vnet.Rule{Egress: true, Remote: vnet.Anywhere})
		err = b.port.Filter(vnet.Policy{Sources: ipv4Ranges(lb.VIP.String()), Rules: rules})
		if err == nil && !reflect.DeepEqual(listeners, b.listeners) {
			err = b.port.Balance(listeners)
		}
	}
	if err != nil {
		return err
	}
	b.listeners = listeners
	// Octavia counts in whole seconds, so a second change may still come under the same time.
	if updated, err := time.Parse("2006-01-02T15:04:05", lb.Updated); err == nil && began.Sub(updated) > 2*time.Second {
		b.settled = lb.Updated
	}
	return nil
}

func (b *balancer) remove() error {
	if b.ovn {
		return b.port.Switch.Forget(b.port.Address)
	}
	return b.port.Unplug()
}

// readListeners also returns who may connect, which Octavia too enforces on the port and not in HAProxy.
func readListeners(ctx context.Context, cloud *lab.Cloud, lbID string) (listeners []vnet.Listener, rules []vnet.Rule, err error) {
	records, err := lab.List[struct {
		Port    uint16   `json:"protocol_port"`
		Pool    string   `json:"default_pool_id"`
		Allowed []string `json:"allowed_cidrs"`
	}](ctx, cloud.Octavia, "lbaas/listeners?load_balancer_id="+lbID, "listeners")
	if err != nil {
		return nil, nil, err
	}
	for _, record := range records {
		rule := vnet.Rule{Protocol: "tcp", FirstPort: int(record.Port), LastPort: int(record.Port), Remote: vnet.Anywhere}
		if len(record.Allowed) > 0 {
			rule.Remote = ipv4Ranges(record.Allowed...)
		}
		listener := vnet.Listener{Port: record.Port}
		if record.Pool != "" {
			if listener.Members, listener.Monitor, err = readPool(ctx, cloud, record.Pool); err != nil {
				return nil, nil, err
			}
		}
		listeners, rules = append(listeners, listener), append(rules, rule)
	}
	return listeners, rules, nil
}

func readPool(ctx context.Context, cloud *lab.Cloud, poolID string) (members []netip.AddrPort, monitor *vnet.Monitor, err error) {
	records, err := lab.List[struct {
		Address netip.Addr
		Port    uint16 `json:"protocol_port"`
	}](ctx, cloud.Octavia, "lbaas/pools/"+poolID+"/members", "members")
	if err != nil {
		return nil, nil, err
	}
	for _, record := range records {
		members = append(members, netip.AddrPortFrom(record.Address, record.Port))
	}
	monitors, err := lab.List[*vnet.Monitor](ctx, cloud.Octavia, "lbaas/healthmonitors?pool_id="+poolID, "healthmonitors")
	if len(monitors) > 0 {
		monitor = monitors[0]
	}
	return members, monitor, err
}
