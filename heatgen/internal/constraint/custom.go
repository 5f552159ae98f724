package constraint

import (
	_ "embed"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

var (
	//go:embed names.txt
	customNames string
	//go:embed timezones.txt
	timezones string
)

func listed(table, word string) bool {
	return !strings.Contains(word, "\n") && strings.Contains(table, "\n"+word+"\n")
}

// offline returns the test of a custom constraint that needs no cloud, and what it asks for.
func offline(name string) (valid func(string) bool, wanted string) {
	switch name {
	case "ip_addr":
		return isIP, "an IP address"
	case "net_cidr":
		return isCIDR, "a network such as 10.0.0.0/24"
	case "ip_or_cidr":
		return func(s string) bool { return isIP(s) || isCIDR(s) }, "an IP address or a network"
	case "mac_addr":
		return macForm().MatchString, "a MAC address"
	case "dns_name":
		return orEmpty(isDNSName), "a DNS name in lower case"
	case "rel_dns_name":
		return orEmpty(isRelativeDNSName), "a DNS name in lower case without a final dot"
	case "dns_domain":
		return orEmpty(isDNSDomain), "a DNS name in lower case with a final dot"
	case "iso_8601":
		return func(s string) bool { _, ok := parseTime(s); return ok }, "an ISO 8601 time"
	case "expiration":
		return orEmpty(isFuture), "an ISO 8601 time in the future"
	case "cron_expression":
		return orEmpty(isCron), "a cron expression"
	case "timezone":
		return orEmpty(func(s string) bool { return listed(timezones, strings.ToLower(s)) }), "a time zone such as Europe/Paris"
	default:
		return nil, ""
	}
}

func checkCustom(name, v *value.Node) error {
	valid, wanted := offline(name.Str)
	switch {
	case valid == nil && !listed(customNames, name.Str):
		return fmt.Errorf("has the custom constraint %s, which Heat does not know%s",
			name.Describe(), fault.Hint(name, strings.Split(customNames, "\n")))
	case valid == nil || v.Kind == value.Unknown:
		return nil
	case v.Kind == value.String && valid(v.Str), v.Falsy() && valid(""):
		return nil
	default:
		return fmt.Errorf("must be %s, not %s", wanted, v.Describe())
	}
}

func orEmpty(valid func(string) bool) func(string) bool {
	return func(s string) bool { return s == "" || valid(s) }
}

func isIP(s string) bool {
	address, err := netip.ParseAddr(s)
	return err == nil && address.Zone() == ""
}

// isCIDR allows host bits, as Neutron does.
func isCIDR(s string) bool {
	_, err := netip.ParsePrefix(s)
	return err == nil
}

var macForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(`(?i)^(H{1,2}(:H{1,2}){5}|H{1,2}(-H{1,2}){5}`+
		`|H{1,4}((:H{1,4}){2}|(-H{1,4}){2}|(\.H{1,4}){2})|H{5,6}[-:]H{5,6}|H{11,12})$`, "H", "[0-9a-f]"))
})

const maxDNSName = 255

func isDNSName(s string) bool {
	name, absolute := strings.CutSuffix(s, ".")
	labels := strings.Split(name, ".")
	badLabel := func(label string) bool {
		return label == "" || len(label) > 63 || strings.Trim(label, "-") != label ||
			strings.Trim(label, "abcdefghijklmnopqrstuvwxyz0123456789-") != ""
	}
	numericTop := absolute && len(labels) > 1 && strings.Trim(labels[len(labels)-1], "0123456789") == ""
	return len(name) <= maxDNSName && !slices.ContainsFunc(labels, badLabel) && !numericTop
}

func isRelativeDNSName(s string) bool {
	return !strings.HasSuffix(s, ".") && len(s) <= maxDNSName-len(".x.") && isDNSName(s)
}

func isDNSDomain(s string) bool { return strings.HasSuffix(s, ".") && isDNSName(s) }

var timeForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{4})(?:(-\d\d?|\d\d)(?:(-\d\d?|\d\d)` +
		`(?:[ T](\d\d)(?::?(\d\d))?(?::?(\d\d?)(?:[.,]\d+)?)?(?:Z|([-+]\d\d):?(\d\d)?)?)?)?)?$`)
})

// parseTime reads the forms of Python's iso8601 module, which are many more than RFC 3339 has.
func parseTime(s string) (time.Time, bool) {
	match := timeForm().FindStringSubmatch(s)
	if match == nil || len(s) == len("YYYYMM") && !strings.Contains(s, "-") {
		return time.Time{}, false
	}
	f := [...]int{0, 1, 1, 0, 0, 0}
	for i := range f {
		if match[i+1] != "" {
			f[i], _ = strconv.Atoi(strings.TrimPrefix(match[i+1], "-"))
		}
	}
	t := time.Date(f[0], time.Month(f[1]), f[2], f[3], f[4], f[5], 0, time.UTC)
	exists := f == [...]int{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second()}
	offset, _ := time.ParseDuration(match[7] + "h0" + match[8] + "m") // zero if there is no zone
	return t.Add(-offset), exists
}

func isFuture(s string) bool {
	t, ok := parseTime(strings.TrimSpace(s))
	return ok && t.After(time.Now())
}
