package label

import (
	"errors"
	"fmt"
	"strings"
)

// Split reads the values of --labels flags. It returns nil if there are none.
//
// Labels are separated by "," or ";", and the values of a repeated key are joined with commas.
// A piece continues the value before it if it has no "=". So does KEY=VALUE within a value that
// holds such pairs itself, as in kubelet_options=--a=1,b=2, unless KEY is or resembles a label.
// A value in double quotes is taken whole.
func Split(flags ...string) (Set, error) {
	if len(flags) == 0 {
		return nil, nil
	}
	set := Set{}
	for _, rest := range flags {
		if len(rest) > maxSetBytes {
			return nil, errSetTooLarge
		}
		for {
			if rest = strings.TrimLeft(rest, ",; \t\r\n"); rest == "" {
				break
			}
			key, ok := leadingKey(rest)
			if !ok {
				return nil, fmt.Errorf("labels are written KEY=VALUE, not %q", rest[:strings.IndexAny(rest+",", ",;=")])
			}
			_, rest, _ = strings.Cut(rest, "=")
			var value string
			info, _ := Lookup(key)
			value, rest = cutValue(strings.TrimLeft(rest, " \t"), strings.Contains(info.Example, "="))
			if set[key] != "" && value != "" {
				value = "," + value
			}
			set[key] += value
			if len(set) > maxLabels {
				return nil, errSetTooLarge
			}
		}
	}
	if len(set) == 0 {
		return nil, errors.New("no label is given; write KEY=VALUE")
	}
	return set, nil
}

// leadingKey returns KEY if text starts with KEY=.
func leadingKey(text string) (string, bool) {
	end := strings.IndexAny(text, ",;=")
	if end < 0 || text[end] != '=' {
		return "", false
	}
	key := strings.TrimSpace(text[:end])
	return key, validName(cleanName(key))
}

// cutValue splits text after the value that it starts with. nested says that the value may hold KEY=VALUE pairs of its own.
func cutValue(text string, nested bool) (value, rest string) {
	if quoted, ok := strings.CutPrefix(text, `"`); ok {
		value, rest, ok = strings.Cut(quoted, `"`)
		if rest = strings.TrimSpace(rest); ok && (rest == "" || isSeparator(rest[0])) {
			return strings.TrimSpace(value), rest
		}
	}
	end := 0
	for ; end < len(text); end++ {
		nested = nested || text[end] == '='
		if !isSeparator(text[end]) {
			continue
		}
		if key, ok := leadingKey(text[end+1:]); ok && (!nested || resembles(cleanName(key)) != "") {
			break
		}
	}
	value = strings.TrimSpace(text[:end])
	if trimmed := strings.TrimRight(value, ",; \t"); trimmed != "" {
		value = trimmed
	}
	return value, text[end:]
}

func isSeparator(c byte) bool { return c == ',' || c == ';' }
