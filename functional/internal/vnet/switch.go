//go:build linux

package vnet

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"net"
	"net/netip"
)

var (
	// Operator is the source address of all that arrives through a floating IP.
	Operator = netip.MustParseAddr("203.0.113.1")
	// outside holds the addresses beyond a network's router from which tests can dial.
	outside = []string{"203.0.113.1/24", "198.51.100.1/24"}
	// pods is the range of the lab's CNI. Each node has the /24 that its address ends in.
	pods = netip.MustParsePrefix("10.100.0.0/16")
)

// Switch is a network with its router, which has no route out.
type Switch struct {
	Name string
	// Gateway is the router's address, with the length of the subnet.
	Gateway netip.Prefix
}

func (s Switch) namespace() Namespace { return Namespace(s.Name + ".switch") }

// Create makes the switch unless it exists.
func (s Switch) Create() error {
	ns := s.namespace()
	if ns.exists() {
		return nil
	}
	if err := ns.create(); err != nil {
		return err
	}
	// Without the rate limits, a name lookup or a call to the internet fails at once.
	err := ns.run("", "sysctl", "-qw", "net.ipv4.ip_forward=1", "net.ipv4.icmp_ratelimit=0", "net.ipv4.conf.all.arp_announce=2",
		"net.ipv4.conf.all.send_redirects=0", "net.ipv4.conf.default.send_redirects=0", "net.bridge.bridge-nf-call-iptables=0")
	if err != nil {
		return err
	}
	lines := []string{
		// A bridge without an address of its own changes it as ports come and go.
		"link add br0 address 02:00:00:00:00:01 up type bridge mcast_snooping 0",
		fmt.Sprintf("address add %s dev br0", s.Gateway),
	}
	for _, addresses := range outside {
		lines = append(lines, "address add "+addresses+" dev lo")
	}
	return ns.ip(lines...)
}

// Remove removes the switch, but not its ports.
func (s Switch) Remove() error { return s.namespace().remove() }

// Dial connects through the router from an address in 203.0.113.0/24 or 198.51.100.0/24, or from the gateway's.
func (s Switch) Dial(ctx context.Context, from netip.Addr, to netip.AddrPort) (net.Conn, error) {
	return inside(s.namespace(), func() (net.Conn, error) {
		dialer := net.Dialer{LocalAddr: net.TCPAddrFromAddrPort(netip.AddrPortFrom(from, 0))}
		return dialer.DialContext(ctx, "tcp4", to.String())
	})
}

// Port is a guest's place on a switch: a namespace with eth0, and between the two another that filters.
// The filter has its own so that the guest cannot change it, and so that it tracks only this port's connections.
type Port struct {
	Switch  Switch
	Name    string
	Address netip.Addr
}

// Guest is the namespace in which a node or a load balancer runs.
func (p Port) Guest() Namespace { return Namespace(p.Name + ".guest") }

func (p Port) filter() Namespace { return Namespace(p.Name + ".filter") }

func (p Port) link() string { return fmt.Sprintf("port%08x", crc32.ChecksumIEEE([]byte(p.Name))) }

// Pods is the range that the switch routes to this port.
func (p Port) Pods() netip.Prefix {
	base := pods.Addr().As4()
	base[2] = p.Address.As4()[3]
	return netip.PrefixFrom(netip.AddrFrom4(base), 24)
}

// Plug makes the port anew. It passes all traffic until Filter is called.
func (p Port) Plug() error {
	if err := errors.Join(p.Unplug(), p.Switch.Create(), p.Guest().create(), p.filter().create()); err != nil {
		return err
	}
	sw, ip := p.Switch.namespace(), p.Address.As4()
	return errors.Join(
		p.filter().ip(
			"link add br0 up type bridge mcast_snooping 0",
			"link add guest up master br0 type veth peer name eth0 netns "+p.Guest().fullName(),
			fmt.Sprintf("link add uplink up master br0 type veth peer name %s netns %s", p.link(), sw.fullName()),
		),
		p.filter().run("", "sysctl", "-qw", "net.bridge.bridge-nf-call-iptables=1"),
		sw.ip(
			fmt.Sprintf("link set %s up master br0", p.link()),
			fmt.Sprintf("route replace %s via %s", p.Pods(), p.Address),
		),
		p.Guest().ip(
			// The MAC address outlasts a reboot, as the neighbours' ARP caches expect.
			fmt.Sprintf("link set eth0 address fa:16:3e:%02x:%02x:%02x up", ip[1], ip[2], ip[3]),
			fmt.Sprintf("address add %s/%d dev eth0", p.Address, p.Switch.Gateway.Bits()),
			"route add default via "+p.Switch.Gateway.Addr().String(),
		),
	)
}

// Unplug removes the port, and ends what runs behind it.
func (p Port) Unplug() error {
	// The kernel frees a namespace's links only later, and Plug needs the name.
	_ = p.Switch.namespace().ip("link delete " + p.link())
	return errors.Join(p.Guest().remove(), p.filter().remove())
}
