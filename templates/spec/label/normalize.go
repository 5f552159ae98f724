package label

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/stoker-k8s/stoker/internal/problem"
	"github.com/stoker-k8s/stoker/internal/suggest"
)

// Labels travel in the stack, whose size Heat limits.
const (
	maxLabels   = 256
	maxNameLen  = 255
	maxSetBytes = 32 << 10
)

var errSetTooLarge = fmt.Errorf("the labels are over the limit of %d labels and %d KiB", maxLabels, maxSetBytes>>10)

// Normalize gives each label its canonical name and value, and reports every problem in one error.
// It keeps empty values, which clear a label, and drops labels that hold a secret.
// The warnings name each label that has no effect.
func Normalize(set Set) (normal Set, warnings []string, err error) {
	if set.tooLarge() {
		return nil, nil, errSetTooLarge
	}
	normal = Set{}
	writtenAs := map[string]string{}
	var problems []error
	for _, written := range set.names() {
		name, value, err := normalizeOne(written, set[written])
		switch {
		case err != nil:
			problems = append(problems, err)
		case HoldsSecret(name):
			warnings = append(warnings, fmt.Sprintf("label %s has no effect, and is dropped because it may hold a secret", name))
		case value != "" && normal[name] != "" && normal[name] != value:
			problems = append(problems, fmt.Errorf("labels %s and %s are the same label with different values; give only one", writtenAs[name], written))
		case normal[name] == "": // Horizon sends empty values, which must not beat a real one under another name.
			normal[name], writtenAs[name] = value, written
		}
	}
	if len(problems) > 0 {
		return nil, nil, errors.Join(problems...)
	}
	return normal, append(warnings, normal.idleWarnings()...), nil
}

func normalizeOne(written, text string) (name, value string, err error) {
	name, value = cleanName(written), strings.TrimSpace(text)
	if !validName(name) {
		return "", "", fmt.Errorf("label name %.80q is not a letter followed by letters, digits and _ . - /", written)
	}
	info, known := Lookup(name)
	if known {
		name = info.Name
	} else if meant := resembles(name); meant != "" {
		return "", "", fmt.Errorf("unknown label %q; did you mean %q?", name, meant)
	}
	if value == "" || HoldsSecret(name) {
		return name, "", nil
	}
	if strings.Contains(strings.ToLower(value), MasterLBAllowedCIDRs.Name) {
		return "", "", fmt.Errorf("label %s: its value holds %s; separate labels with commas, and write each as KEY=VALUE",
			name, MasterLBAllowedCIDRs.Name)
	}
	if info.List {
		// A list may be folded over several lines of a YAML file.
		value = strings.Join(strings.Fields(value), " ")
	}
	if value, err = parseLine(value); err == nil && info.canonical != nil {
		value, err = info.canonical(value)
	}
	if err != nil {
		return "", "", problem.Prefix("label "+name+": ", err)
	}
	return name, value, nil
}

func validName(name string) bool {
	return name != "" && len(name) <= maxNameLen && name[0] >= 'a' && name[0] <= 'z' &&
		strings.Trim(name, lettersAndDigits+"_.-/") == ""
}

// resembles returns the known label that name is or was probably meant to be, or "".
func resembles(name string) string {
	if meant := suggest.Closest(name, knownNames()); meant != "" {
		return meant
	}
	// A wrong guess at the allow-list's name would leave the API open, however far off it is.
	if containsAny(name, "allowlist", "allow_list", "allow-list", "whitelist", "white_list", "cidrs", "source_range") ||
		(containsAny(name, "allow", "authorized") && containsAny(name, "cidr", "_ip", "-ip", "range", "network", "addr", "master_lb")) {
		return MasterLBAllowedCIDRs.Name
	}
	return ""
}

// HoldsSecret is true of grafana_admin_passwd and of unknown labels named like a credential.
func HoldsSecret(name string) bool {
	name = cleanName(name)
	if info, known := Lookup(name); known {
		return info.Name == "grafana_admin_passwd"
	}
	return containsAny(name, "passw", "secret", "token", "private_key", "api_key", "access_key", "auth_key")
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// idleWarnings names the labels of a normalized set that have no effect.
func (s Set) idleWarnings() []string {
	var warnings, ignored []string
	for _, name := range s.names() {
		switch info, known := Lookup(name); {
		case !known:
			warnings = append(warnings, fmt.Sprintf("label %s is unknown and has no effect", name))
		case info.Status == Obsolete:
			warnings = append(warnings, fmt.Sprintf("label %s is obsolete and has no effect. %s", name, info.Doc))
		case info.Status == Ignored:
			ignored = append(ignored, name)
		}
	}
	if len(ignored) > 0 {
		warnings = append(warnings, "stoker does not act on these labels yet, so they have no effect: "+strings.Join(ignored, ", "))
	}
	return warnings
}

func (s Set) names() []string { return slices.Sorted(maps.Keys(s)) }

func (s Set) tooLarge() bool {
	size := 0
	for name, value := range s {
		size += len(name) + len(value)
	}
	return len(s) > maxLabels || size > maxSetBytes
}
