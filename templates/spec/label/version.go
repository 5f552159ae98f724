package label

import (
	"fmt"
	"strconv"
	"strings"
)

// Release is a version such as v1.34.3.
type Release struct {
	Major, Minor, Patch int
	// Suffix is what follows a dash, such as "rc.1".
	Suffix string
}

// String gives the version with its leading v.
func (r Release) String() string {
	text := fmt.Sprintf("v%d.%d.%d", r.Major, r.Minor, r.Patch)
	if r.Suffix != "" {
		text += "-" + r.Suffix
	}
	return text
}

// AtLeast reports whether the release is major.minor or later.
func (r Release) AtLeast(major, minor int) bool {
	return r.Major > major || (r.Major == major && r.Minor >= minor)
}

// Version is a release with all three numbers. The leading v is optional.
var Version = Type[Release]{Name: "version", Parse: parseRelease, Format: Release.String}

func parseRelease(text string) (Release, error) {
	malformed := fmt.Errorf("%q is not a version with three numbers, such as v1.34.3", text)
	core, suffix, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(text), "v"), "-")
	parts := strings.Split(core, ".")
	var numbers [3]int
	if len(parts) != len(numbers) || strings.Trim(suffix, lettersAndDigits+".-") != "" {
		return Release{}, malformed
	}
	for i, part := range parts {
		n, err := strconv.ParseUint(part, 10, 16)
		if err != nil {
			return Release{}, malformed
		}
		numbers[i] = int(n)
	}
	return Release{Major: numbers[0], Minor: numbers[1], Patch: numbers[2], Suffix: suffix}, nil
}
