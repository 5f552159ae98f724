package label

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// MaxCIDRs bounds a CIDR list. Where security groups enforce it, each range costs stack resources and rule quota.
const MaxCIDRs = 100

// CIDR is an IPv4 range. A bare address means /32.
var CIDR = Type[netip.Prefix]{Name: "CIDR", Parse: parseCIDR, Format: netip.Prefix.String}

// CIDRList is up to MaxCIDRs IPv4 ranges, sorted, separated by commas or spaces.
var CIDRList = Type[[]netip.Prefix]{Name: List(CIDR).Name, Parse: parseCIDRList, Format: List(CIDR).Format}

func parseCIDR(text string) (netip.Prefix, error) {
	prefix, err := netip.ParsePrefix(text)
	if addr, addrErr := netip.ParseAddr(text); addrErr == nil {
		prefix, err = addr.Prefix(addr.BitLen())
	}
	switch {
	case err != nil:
		return netip.Prefix{}, fmt.Errorf("%q is not an address range such as 203.0.113.0/24", text)
	case !prefix.Addr().Is4():
		return netip.Prefix{}, fmt.Errorf("%q is IPv6, but the cluster's network and VIP are IPv4", text)
	case prefix != prefix.Masked():
		return netip.Prefix{}, fmt.Errorf("%q has host bits set; write %s for the network or %s/32 for the one address",
			text, prefix.Masked(), prefix.Addr())
	}
	return prefix, nil
}

func parseCIDRList(text string) ([]netip.Prefix, error) {
	prefixes, err := List(CIDR).Parse(strings.Join(strings.Fields(text), ","))
	if err != nil {
		return nil, err
	}
	if len(prefixes) > MaxCIDRs {
		return nil, fmt.Errorf("%d ranges are over the limit of %d; merge neighbouring ranges", len(prefixes), MaxCIDRs)
	}
	slices.SortFunc(prefixes, netip.Prefix.Compare)
	return prefixes, nil
}

// Domain is a DNS name, in lower case and without a final dot.
var Domain = Type[string]{Name: "domain", Parse: parseDomain, Format: verbatim}

func parseDomain(text string) (string, error) {
	const maxName, maxPart = 253, 63
	name := strings.TrimSuffix(strings.ToLower(text), ".")
	for part := range strings.SplitSeq(name, ".") {
		if part == "" || len(part) > maxPart || len(name) > maxName ||
			strings.Trim(part, "-") != part || strings.Trim(part, lettersAndDigits+"-") != "" {
			return "", fmt.Errorf("%q is not a DNS name", text)
		}
	}
	return name, nil
}

const lettersAndDigits = "abcdefghijklmnopqrstuvwxyz0123456789"
