package label

import (
	"fmt"
	"maps"
	"strings"
)

// Merge lays one normalized set over another. An empty value clears a label.
func Merge(base, over Set) Set {
	merged := Set{}
	maps.Copy(merged, base)
	maps.Copy(merged, over)
	maps.DeleteFunc(merged, func(_, value string) bool { return value == "" })
	return merged
}

// Replace puts one normalized set in the place of another, and names the labels that are lost.
// It refuses to lose the allow-list unless the new set clears it explicitly.
func Replace(base, with Set) (replaced Set, dropped []string, err error) {
	for _, name := range base.names() {
		if _, given := with[name]; given || base[name] == "" {
			continue
		}
		if name == MasterLBAllowedCIDRs.Name {
			return nil, nil, fmt.Errorf("%s=%s would be dropped, which opens the API to everyone", name, base[name])
		}
		dropped = append(dropped, name)
	}
	return Merge(nil, with), dropped, nil
}

// String gives the labels as sorted KEY=VALUE pairs.
func (s Set) String() string {
	var pairs []string
	for _, name := range s.names() {
		pairs = append(pairs, name+"="+s[name])
	}
	return strings.Join(pairs, "; ")
}
