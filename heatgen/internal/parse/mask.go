package parse

import (
	"encoding/json"
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"
)

// Heat reads a few things that yaml.v3 refuses: a "?" within a plain scalar between brackets, the escape "\/",
// escaped surrogate pairs, a tab at the start of a block scalar, and the directive for YAML 1.2.
// A text that fails is tried again with characters of the private use area in their place.
const (
	maskedQuestion  = "\uf8f0"
	maskedBackslash = "\uf8f1"
	maskedTab       = "\uf8f2"
)

func mask(text string) string {
	text = strings.NewReplacer(
		"%YAML 1.2", "%YAML 1.1",
		`\\`, `\\`, `\/`, maskedBackslash+"/", `\ud`, maskedBackslash+"ud", `\uD`, maskedBackslash+"uD",
		"? ", "? ", "?\n", "?\n", "?\r", "?\r", "?", maskedQuestion,
	).Replace(text)
	return regexp.MustCompile(`([|>][-+]?[ \r]*\n +)\t`).ReplaceAllString(text, "${1}"+maskedTab)
}

func unmask(n *yaml.Node) string {
	text := strings.ReplaceAll(strings.ReplaceAll(n.Value, maskedQuestion, "?"), maskedTab, "\t")
	if n.Style&yaml.DoubleQuotedStyle == 0 || !strings.Contains(text, maskedBackslash) {
		return strings.ReplaceAll(text, maskedBackslash, `\`)
	}
	// The escapes that were masked are JSON's too.
	quoted, _ := json.Marshal(text)
	_ = json.Unmarshal([]byte(strings.ReplaceAll(string(quoted), maskedBackslash, `\`)), &text) // a bad escape stays as it is
	return text
}
