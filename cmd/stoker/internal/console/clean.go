package console

import (
	"fmt"
	"strings"
	"unicode"
)

// Clean makes text from a file or a cloud safe for a terminal. Line feeds stay, tabs become spaces,
// and other control characters are spelled out as \u001b.
func Clean(text string) string {
	var clean strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch {
		case r == '\t':
			clean.WriteByte(' ')
		case r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&clean, `\u%04x`, r)
		default:
			clean.WriteRune(r)
		}
	}
	return clean.String()
}
