package constraint_test

import (
	"testing"

	"github.com/stoker-k8s/stoker/heatgen/internal/constraint"
	"github.com/stoker-k8s/stoker/heatgen/internal/parse"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func read(text string) *value.Node { return parse.YAML(&value.File{Text: text}).Root }

// Each verdict is that of Heat.
var verdicts = []struct{ constraint, good, bad string }{
	{`range: {min: 1, max: "2"}`, `[1, "2", 1.5, true]`, `[0, 2.1, x, [1]]`},
	{`length: {max: 2}`, `["éé", [a], {}]`, `[abc, 1]`},
	{`modulo: {step: 3, offset: 1}`, `[1, -2, 4.0]`, `[0, -1]`},
	{`allowed_values: [1, a, yes]`, `["1", a, "True", [a, 1]]`, `["yes", A, [b]]`},
	{`allowed_pattern: '(?=.*\d)\w+'`, `[a1]`, `[ab, "a1!", 11]`},
	{`allowed_pattern: 'a|ab'`, `[a]`, `[ab]`},
	{`allowed_pattern: '(?i)(?P<x>[a\_[]{,2})-(?P=x)\Z'`, `[A_-a_, "[-[", "-"]`, `[a-b, aaa-aaa]`},
	{`allowed_pattern: '[\w\-.]+[^]a-]'`, `[a-b.c]`, `["a]", "b-"]`},
	{`custom_constraint: ip_addr`, `[10.0.0.1, "::1"]`, `[10.0.0, 10.0.0.01, 10.0.0.256, "", " 10.0.0.1"]`},
	{`custom_constraint: net_cidr`, `[10.0.0.1/24, "fd00::/64"]`, `[10.0.0.0, 10.0/8, 10.0.0.0/33]`},
	{`custom_constraint: ip_or_cidr`, `[10.0.0.1, 10.0.0.0/8]`, `[host]`},
	{`custom_constraint: mac_addr`, `["fa:16:3e:0:0:1", FA-16-3E-00-00-01, fa16.3e00.0001]`, `["fa:16:3e:00:00", "ga:16:3e:00:00:01"]`},
	{`custom_constraint: dns_name`, `["", a-b.c, a.b.]`, `[A.b, a..b, -a, a_b, a.1.]`},
	{`custom_constraint: rel_dns_name`, `[a.b]`, `[a.b.]`},
	{`custom_constraint: dns_domain`, `[a.b.]`, `[a.b]`},
	{`custom_constraint: iso_8601`, `[2020-02-29, "2020-01-01 10:00", "20200101T101010.5+0100"]`, `[2021-02-29, "202001", today]`},
	{`custom_constraint: expiration`, `["", "2999-01-01T00:00:00Z"]`, `["2001-01-01T00:00:00"]`},
	{`custom_constraint: cron_expression`, `["*/5 1-3 L jan mon#2", "@daily", "0 0 * * 7 30"]`, `["* * * *", "60 * * * *", "* * * foo *"]`},
	{`custom_constraint: timezone`, `[UTC, europe/paris]`, `[Mars/Olympus]`},
	{`custom_constraint: nova.flavor`, `[anything]`, `[]`},
	{`custom_constraint: nova.flavour`, `[]`, `[anything]`},
}

func TestVerdicts(t *testing.T) {
	for _, c := range verdicts {
		rule, err := constraint.Parse(read(c.constraint), true)
		if err != nil {
			t.Fatalf("%s: %v", c.constraint, err)
		}
		for _, v := range read(c.good).Items {
			if err := rule.Check(v, value.String); err != nil {
				t.Errorf("%s refuses %s: %v", c.constraint, v.JSON(), err)
			}
		}
		for _, v := range read(c.bad).Items {
			if rule.Check(v, value.String) == nil {
				t.Errorf("%s takes %s", c.constraint, v.JSON())
			}
		}
	}
}

var malformed = []string{
	`description: alone`, `range: {}`, `range: [1, 2]`, `range: {min: x}`, `range: {least: 1}`, `length: {min: 1.5}`,
	`modulo: {step: 2}`, `modulo: {step: 2, offset: 2}`, `modulo: {step: 2, offset: -1}`, `allowed_values: a`,
	`allowed_pattern: [a-z]`, `allowed_pattern: '(a'`, `allowed_pattern: 'a)(b'`, `allowed_pattern: '[a'`, `allowed_pattern: '*a'`,
	`allowed_pattern: '[\w-a]'`, `allowed_pattern: '\p{L}'`, `allowed_pattern: '(?<x>a)'`, `allowed_pattern: 'a(?i)'`,
}

func TestMalformedConstraints(t *testing.T) {
	for _, text := range malformed {
		if _, err := constraint.Parse(read(text), true); err == nil {
			t.Errorf("%s is accepted", text)
		}
	}
}
