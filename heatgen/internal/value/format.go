package value

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// String names the kind for a message.
func (k Kind) String() string {
	return [...]string{"a value", "null", "a boolean", "a number", "a number", "a string", "a list", "a map", "nothing"}[k]
}

// Describe words a value for a message. It is the only way in which a value may get into one,
// because it keeps secrets out.
func (n *Node) Describe() string {
	const longest = 60
	switch {
	case n.Secret:
		return "a hidden value"
	case n.Pending:
		return "a value that Heat does not have yet when it validates"
	case n.Kind == String:
		if short := fmt.Sprintf("%.*s", longest, n.Str); short != n.Str {
			return strconv.Quote(short + "...")
		}
		return strconv.Quote(n.Str)
	case n.Kind == Bool:
		if word := n.JSON(); n.Str != "" && !strings.EqualFold(n.Str, word) {
			return fmt.Sprintf("%s (YAML reads %s as a boolean; quote it)", word, n.Str)
		}
		return n.JSON()
	case n.Numeric():
		return fmt.Sprintf("%.*s", longest, n.Text())
	default:
		return n.Shape().String()
	}
}

// JSON writes a value as Python's json.dumps does, with the keys in their order.
func (n *Node) JSON() string { return string(n.appendJSON(nil, false)) }

// SortedJSON is JSON with the keys sorted, so equal values give equal text.
func (n *Node) SortedJSON() string { return string(n.appendJSON(nil, true)) }

func (n *Node) appendJSON(b []byte, sorted bool) []byte {
	switch n.Kind {
	case String:
		return appendQuoted(b, n.Str)
	case Bool:
		return strconv.AppendBool(b, n.Num != 0)
	case Int:
		return append(b, n.Str...)
	case Float:
		return appendFloat(b, n.Num)
	case List:
		b = append(b, '[')
		for i, item := range n.Items {
			if i > 0 {
				b = append(b, ", "...)
			}
			b = item.appendJSON(b, sorted)
		}
		return append(b, ']')
	case Map:
		names := n.Names()
		if sorted {
			slices.Sort(names)
		}
		b = append(b, '{')
		for i, name := range names {
			if i > 0 {
				b = append(b, ", "...)
			}
			b = n.Get(name).appendJSON(append(appendQuoted(b, name), ": "...), sorted)
		}
		return append(b, '}')
	default:
		return append(b, "null"...)
	}
}

func appendFloat(b []byte, f float64) []byte {
	text := formatFloat(f)
	switch {
	case math.IsNaN(f):
		text = "NaN"
	case math.IsInf(f, 0):
		text = strings.Replace(text, "inf", "Infinity", 1)
	case strings.Contains(text, "e") && !strings.Contains(text, "."):
		// Heat reads environments as YAML, in which 1e+20 is a string.
		text = strings.Replace(text, "e", ".0e", 1)
	}
	return append(b, text...)
}

// appendQuoted leaves printable characters as they are, because YAML cannot read escaped surrogate pairs.
func appendQuoted(b []byte, s string) []byte {
	b = append(b, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b = append(b, '\\', byte(r))
		case r == '\n':
			b = append(b, `\n`...)
		case unicode.IsPrint(r) || utf16.RuneLen(r) == 2:
			b = append(b, string(r)...)
		default:
			b = fmt.Appendf(b, `\u%04x`, r)
		}
	}
	return append(b, '"')
}
