//go:build linux

package vnet

import (
	"context"
	"fmt"
	"net/netip"
	"strings"
	"time"
)

// Callers on the subnet get the VIP as their source, or the answer would pass the router by.
const translationFormat = `table ip vip-%[1]s
delete table ip vip-%[1]s
table ip vip-%[1]s {
	chain members {
%[3]s	}
	chain routed {
		type nat hook prerouting priority -100
		ip daddr %[1]s jump members
	}
	chain local {
		type nat hook output priority -100
		ip daddr %[1]s jump members
	}
	chain source {
		type nat hook postrouting priority 100
		ct original ip daddr %[1]s ip saddr %[2]s snat to %[1]s
	}
}
`

// Translate balances as OVN does: it rewrites only the destination, so members see who calls.
// It takes the members that accept a connection at this moment, so call it again and again.
func (s Switch) Translate(ctx context.Context, vip netip.Addr, listeners []Listener) error {
	var rules strings.Builder
	for _, listener := range listeners {
		members := s.answering(ctx, listener)
		for i, member := range members {
			fmt.Fprintf(&rules, "\t\ttcp dport %d numgen random mod %d == 0 dnat to %s\n", listener.Port, len(members)-i, member)
		}
	}
	if err := s.namespace().ip(fmt.Sprintf("address replace %s/32 dev br0", vip)); err != nil {
		return err
	}
	return s.namespace().run(fmt.Sprintf(translationFormat, vip, s.Gateway.Masked(), &rules), "nft", "-f", "-")
}

// Forget undoes Translate.
func (s Switch) Forget(vip netip.Addr) error {
	if err := s.namespace().ip(fmt.Sprintf("address delete %s/32 dev br0", vip)); err != nil {
		return err
	}
	return s.namespace().run("", "nft", "delete table ip vip-"+vip.String())
}

func (s Switch) answering(ctx context.Context, listener Listener) (members []netip.AddrPort) {
	if listener.Monitor == nil {
		return listener.Members
	}
	for _, member := range listener.Members {
		probe, cancel := context.WithTimeout(ctx, time.Second)
		conn, err := s.Dial(probe, s.Gateway.Addr(), member)
		cancel()
		if err == nil && conn.Close() == nil {
			members = append(members, member)
		}
	}
	return members
}
