//go:build linux

package vnet

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// Policy is what Neutron enforces on a port. The zero Policy, that of a port without port security, passes everything.
type Policy struct {
	// Sources are the addresses that the guest may send from.
	Sources []netip.Prefix
	Rules   []Rule
}

// Rule admits new connections.
type Rule struct {
	Egress bool
	// Protocol is a name, a number, or empty for all.
	Protocol string
	// FirstPort is 0 for all ports.
	FirstPort, LastPort int
	Remote              []netip.Prefix
}

// Anywhere is the Remote of a rule without one.
var Anywhere = []netip.Prefix{netip.MustParsePrefix("0.0.0.0/0")}

// Filter replaces the port's policy in one step. Open connections stay.
func (p Port) Filter(policy Policy) error {
	return p.filter().run(policy.ruleset(), "nft", "-f", "-")
}

// The bridge table sees which side a packet came from, and marks those of the guest for the ip table,
// which has connection tracking. Pod traffic passes, as it would inside the tunnel of a real CNI.
const rulesetFormat = `flush ruleset
table bridge port {
	chain sources {
		type filter hook prerouting priority -300
		meta mark set 0
		iifname != "guest" accept
		meta mark set 1
		arp saddr ip { 0.0.0.0, %[1]s } accept
		ip saddr { %[2]s, %[1]s } accept
		drop
	}
}
table ip port {
	chain rules {
		type filter hook forward priority 0; policy drop
		ip saddr %[2]s accept
		ip daddr %[2]s accept
		ct state established,related accept
%[3]s	}
}
`

func (p Policy) ruleset() string {
	if len(p.Sources) == 0 {
		return "flush ruleset\n"
	}
	var rules strings.Builder
	for _, rule := range p.Rules {
		if len(rule.Remote) > 0 {
			fmt.Fprintf(&rules, "\t\t%s accept\n", rule.match())
		}
	}
	return fmt.Sprintf(rulesetFormat, join(p.Sources), pods, &rules)
}

func (r Rule) match() string {
	match := fmt.Sprintf("meta mark 0 ip saddr { %s }", join(r.Remote))
	if r.Egress {
		match = fmt.Sprintf("meta mark 1 ip daddr { %s }", join(r.Remote))
	}
	if r.Protocol != "" {
		match += " meta l4proto " + r.Protocol
	}
	if r.FirstPort != 0 && slices.Contains([]string{"tcp", "6", "udp", "17", "sctp", "132"}, r.Protocol) {
		match += fmt.Sprintf(" th dport >= %d th dport <= %d", r.FirstPort, r.LastPort)
	}
	return match
}

func join(prefixes []netip.Prefix) string {
	texts := make([]string, len(prefixes))
	for i, prefix := range prefixes {
		texts[i] = prefix.Masked().String()
	}
	return strings.Join(texts, ", ")
}
