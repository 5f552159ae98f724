// Package redact makes a cloud's message safe to print. Services quote the input that they
// refuse, and that can be user data, a key or a whole template.
package redact

import (
	"regexp"
	"strings"
	"unicode"
)

// Mark stands for what was removed.
const Mark = "[hidden]"

const maxRunes = 4000

var patterns = []struct {
	secret *regexp.Regexp
	with   string
}{
	// A message may be cut short, so a block without its end line runs to the end.
	{regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----(.*?-----END [A-Z ]*-----|.*)`), Mark},
	{regexp.MustCompile(`(?s)\{[^{]*heat_template_version['"]:.*|heat_template_version: *\S+(\n|\\n).*`), Mark},
	{regexp.MustCompile(`(?s)(#cloud-config|Content-Type: multipart/mixed).*`), Mark},
	{regexp.MustCompile(`(?s)(user_data\. Value: ).*`), "${1}" + Mark},
	{regexp.MustCompile(`gAAAAA[\w=-]{20,}`), Mark},
	{regexp.MustCompile(`(?i)(X-(?:Auth|Subject)-Token:\s*|Authorization: Bearer\s+|Signature=|temp_url_sig=)[^\s'"&]+`), "${1}" + Mark},
	{regexp.MustCompile(`(?i)((?:password|secret|token|private_key|user_data)['"]\s*:\s*u?)(?:'(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?)`), "${1}" + Mark},
	{regexp.MustCompile(`(://[^/\s:@]+:)[^/\s@]+@`), "${1}" + Mark + "@"},
	{regexp.MustCompile(`[A-Za-z0-9+/]{120,}={0,2}`), Mark},
}

// Text removes the given values, anything shaped like a secret, and the control characters that
// would drive a terminal. It keeps line breaks and limits the length.
func Text(text string, secrets ...string) string {
	for _, secret := range secrets {
		text = strings.ReplaceAll(text, secret, Mark)
	}
	for _, p := range patterns {
		text = p.secret.ReplaceAllString(text, p.with)
	}
	text = strings.TrimSpace(strings.Map(printable, text))
	if runes := []rune(text); len(runes) > maxRunes {
		return string(runes[:maxRunes]) + "..."
	}
	return text
}

func printable(r rune) rune {
	switch {
	case r == '\t':
		return ' '
	case r != '\n' && unicode.IsControl(r):
		return -1
	}
	return r
}
