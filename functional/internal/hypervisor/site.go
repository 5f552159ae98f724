//go:build linux

package hypervisor

import (
	"context"
	"errors"
	"io"
	"net/netip"
	"slices"

	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/vnet"
)

// floatingPorts are the ports on which a floating IP listens. Each needs a socket on the host.
var floatingPorts = []uint16{
	22, fragments.HAProxyTLSPort, fragments.EtcdPort, fragments.EtcdPeerPort, fragments.APIServerPort, fragments.HAProxyPort,
}

// site is a network that has nodes, with its load balancers and floating IPs.
type site struct {
	cloud     *lab.Cloud
	sw        vnet.Switch
	network   network
	balancers map[string]*balancer
	floating  map[forwarding]io.Closer
}

type forwarding struct {
	public  netip.AddrPort
	private netip.Addr
}

func (s *site) sync(ctx context.Context) error {
	latest, err := readNetwork(ctx, s.cloud, s.sw)
	if err != nil {
		return err
	}
	s.network = latest
	if err := s.sw.Create(); err != nil {
		return err
	}
	var wanted []forwarding
	for _, ip := range latest.floating {
		for _, port := range floatingPorts {
			wanted = append(wanted, forwarding{netip.AddrPortFrom(ip.Public, port), ip.Private})
		}
	}
	return errors.Join(
		s.syncBalancers(ctx),
		keepOpen(s.floating, wanted, func(f forwarding) (io.Closer, error) { return s.sw.Float(f.public, f.private) }),
	)
}

func (s *site) remove() error {
	err := keepOpen(s.floating, nil, nil)
	for _, b := range s.balancers {
		err = errors.Join(err, b.remove())
	}
	return errors.Join(err, s.sw.Remove())
}

// keepOpen closes and opens listeners until those that are open are the wanted ones.
func keepOpen[K comparable](current map[K]io.Closer, wanted []K, open func(K) (io.Closer, error)) error {
	var errs []error
	for key, listener := range current {
		if !slices.Contains(wanted, key) {
			delete(current, key)
			errs = append(errs, listener.Close())
		}
	}
	for _, key := range wanted {
		if current[key] == nil {
			listener, err := open(key)
			if errs = append(errs, err); err == nil {
				current[key] = listener
			}
		}
	}
	return errors.Join(errs...)
}
