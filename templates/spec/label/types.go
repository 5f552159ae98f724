package label

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/stoker-k8s/stoker/internal/suggest"
)

// listSuffix ends the name of each type whose text is items separated by commas.
const listSuffix = "list"

// Bool reads the words that oslo.utils reads, in any letter case.
var Bool = Type[bool]{Name: "bool", Parse: parseBool, Format: strconv.FormatBool}

func parseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "1", "t", "true", "on", "y", "yes":
		return true, nil
	case "0", "f", "false", "off", "n", "no":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither true nor false", text)
}

// Int is a decimal number from low to high.
func Int(low, high int) Type[int] {
	return Type[int]{
		Name: "int",
		Parse: func(text string) (int, error) {
			n, err := strconv.Atoi(text)
			if err != nil || n < low || n > high {
				return 0, fmt.Errorf("%q is not a whole number from %d to %d", text, low, high)
			}
			return n, nil
		},
		Format: strconv.Itoa,
	}
}

// Enum is one of the given words, read in any letter case.
func Enum(words ...string) Type[string] {
	return Type[string]{
		Name: strings.Join(words, "|"),
		Parse: func(text string) (string, error) {
			if i := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, text) }); i >= 0 {
				return words[i], nil
			}
			return "", fmt.Errorf("%q is not one of %s%s", text, strings.Join(words, ", "), suggest.Hint(text, words))
		},
		Format: verbatim,
	}
}

// String is one line of text without control characters.
var String = Type[string]{Name: "string", Parse: parseLine, Format: verbatim}

func verbatim(text string) string { return text }

func parseLine(text string) (string, error) {
	if !utf8.ValidString(text) {
		return "", errors.New("the value is not UTF-8 text")
	}
	for _, r := range text {
		// Joiners are part of ordinary writing in some scripts.
		if unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) && !unicode.Is(unicode.Join_Control, r) {
			return "", fmt.Errorf("the value holds the control character %+q", r)
		}
	}
	return text, nil
}

// Checked narrows a type to the values that check accepts.
func Checked[T any](base Type[T], check func(T) error) Type[T] {
	parse := base.Parse
	base.Parse = func(text string) (T, error) {
		value, err := parse(text)
		if err == nil {
			err = check(value)
		}
		return value, err
	}
	return base
}

// List is items separated by commas. It keeps their order and drops spaces and repeats.
func List[T any](item Type[T]) Type[[]T] {
	return Type[[]T]{
		Name: item.Name + " " + listSuffix,
		Parse: func(text string) ([]T, error) {
			var values []T
			var problems []error
			seen := map[string]bool{}
			for piece := range strings.SplitSeq(text, ",") {
				if piece = strings.TrimSpace(piece); piece == "" {
					continue
				}
				value, err := item.Parse(piece)
				if err != nil {
					problems = append(problems, err)
				} else if key := item.Format(value); !seen[key] {
					seen[key] = true
					values = append(values, value)
				}
			}
			// An unset variable in "$A,$B" must not pass for a deliberately empty list.
			if len(values)+len(problems) == 0 {
				return nil, fmt.Errorf("%q holds no item", text)
			}
			return values, errors.Join(problems...)
		},
		Format: func(values []T) string {
			texts := make([]string, len(values))
			for i, value := range values {
				texts[i] = item.Format(value)
			}
			return strings.Join(texts, ",")
		},
	}
}

// Duration is a span from low to high, in Go's units (90m, 1000h) or in days (30d).
func Duration(low, high time.Duration) Type[time.Duration] {
	return Type[time.Duration]{
		Name: "duration",
		Parse: func(text string) (time.Duration, error) {
			d, err := parseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
			if err != nil {
				return 0, fmt.Errorf("%q is not a duration such as 90m, 1000h or 30d", text)
			}
			if d < low || d > high {
				return 0, fmt.Errorf("%q is not from %s to %s", text, formatDuration(low), formatDuration(high))
			}
			return d, nil
		},
		Format: formatDuration,
	}
}

func parseDuration(text string) (time.Duration, error) {
	if days, ok := strings.CutSuffix(text, "d"); ok {
		n, err := strconv.ParseUint(days, 10, 16)
		return time.Duration(n) * 24 * time.Hour, err
	}
	return time.ParseDuration(text)
}

// formatDuration writes 1000h for 1000h0m0s.
func formatDuration(d time.Duration) string {
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

// URL is an absolute URL with one of the given schemes. Its errors do not quote it, as it may hold a password.
func URL(schemes ...string) Type[string] {
	return Type[string]{
		Name: "URL",
		Parse: func(text string) (string, error) {
			u, err := url.Parse(text)
			if err == nil && u.User != nil {
				return "", errors.New("the URL holds a user or password, which every reader of the project could read in the stack")
			}
			if err != nil || u.Hostname() == "" || !slices.Contains(schemes, u.Scheme) || strings.ContainsFunc(text, unicode.IsSpace) {
				return "", fmt.Errorf("the value is not a URL such as %s://host.example.com", schemes[0])
			}
			return text, nil
		},
		Format: verbatim,
	}
}
