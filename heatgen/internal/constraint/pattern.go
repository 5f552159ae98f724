package constraint

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

// ErrSlowPattern tells that matching was given up.
var ErrSlowPattern = errors.New("takes too long to match against its allowed_pattern")

const matchTimeout = 300 * time.Millisecond

// pattern is a Python regular expression. Go's own lack lookaround, which templates do use.
type pattern struct {
	source string
	re     *regexp2.Regexp
}

func compile(source string) (*pattern, error) {
	translated, err := translate(source)
	if err != nil {
		return nil, fmt.Errorf("allowed_pattern is no Python regular expression: %w", err)
	}
	re, err := regexp2.Compile(translated)
	if err == nil {
		re, err = regexp2.Compile(`\A(?:` + translated + "(?x)\n)") // the line break ends a verbose pattern's comment
	}
	if err != nil {
		problem, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "error parsing regexp: "), " in `")
		return nil, fmt.Errorf("allowed_pattern is no Python regular expression: %s", problem)
	}
	re.MatchTimeout = matchTimeout
	return &pattern{source: source, re: re}, nil
}

// check asks, as Heat does, whether the first match at the start reaches the end.
func (p *pattern) check(v *value.Node) error {
	if v.Kind != value.String {
		return fmt.Errorf("has an allowed_pattern, which Heat cannot apply to %s; quote the value", v.Kind)
	}
	match, err := p.re.FindStringMatch(v.Str)
	if err != nil {
		return ErrSlowPattern
	}
	if match == nil || match.String() != v.Str {
		return fmt.Errorf("must match %q, which %s does not", p.source, v.Describe())
	}
	return nil
}

// Pieces of a pattern, outside and inside a character class.
var (
	piece = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)\\.|\(\?#[^)]*\)|\[\^?\]?(?:\\.|[^\\\]])*\]|\(\?P=\w+\)|\(\?[aiLmsux]+\)|\(\?P?<[=!]?|\(\?` +
			`|(?:[*+?]|\{\d*,\d*\}|\{\d+\})[?+]?|.`)
	})
	classPiece = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\\.|.`) })
)

// translate rewrites Python's syntax in that of regexp2, and refuses what only regexp2 would take.
func translate(source string) (string, error) {
	var out strings.Builder
	for _, p := range piece().FindAllString(source, -1) {
		var err error
		switch {
		case p[0] == '\\' && len(p) > 1:
			p, err = translateEscape(p, "ABZ")
		case p == "[":
			err = errors.New("a [ is not closed")
		case p[0] == '[':
			p, err = translateClass(p)
		case strings.HasPrefix(p, "(?P="):
			p = `\k<` + strings.TrimSuffix(p[len("(?P="):], ")") + ">"
		case strings.HasPrefix(p, "(?#"):
			p = ""
		case p == "(?P<":
			p = "(?<"
		case p == "(?<":
			err = errors.New("a named group starts with (?P<")
		case p[0] == '(' && strings.HasSuffix(p, ")"):
			if out.Len() > 0 {
				err = errors.New("flags must come first")
			}
			if p = strings.NewReplacer("a", "", "L", "", "u", "").Replace(p); p == "(?)" {
				p = ""
			}
		case len(p) > 1 && strings.ContainsAny(p[:1], "*+?{"):
			p = strings.TrimSuffix(strings.Replace(p, "{,", "{0,", 1), "+") // possessive is taken as greedy
		}
		if err != nil {
			return "", err
		}
		out.WriteString(p)
	}
	return out.String(), nil
}

func translateEscape(escape, anchors string) (string, error) {
	c := escape[1]
	switch letter := 'a' <= c|0x20 && c|0x20 <= 'z'; {
	case letter && !strings.Contains("abdDfnrsStuvwWx"+anchors, escape[1:]):
		return "", fmt.Errorf("unknown escape %s", escape)
	case c == 'Z':
		return `\z`, nil
	case c == '_' || c == '<' || c == '\'' || len(escape) > 2:
		return escape[1:], nil
	case c == '-':
		return `\x2d`, nil
	default:
		return escape, nil
	}
}

func translateClass(class string) (string, error) {
	body, negated := strings.CutPrefix(class[1:len(class)-1], "^")
	pieces := classPiece().FindAllString(body, -1)
	isCategory := func(p string) bool { return len(p) == 2 && p[0] == '\\' && strings.ContainsAny(p[1:], "dDsSwW") }
	for i := 0; i+2 < len(pieces); i++ {
		if pieces[i+1] == "-" {
			if isCategory(pieces[i]) || isCategory(pieces[i+2]) {
				return "", fmt.Errorf("bad range %s", strings.Join(pieces[i:i+3], ""))
			}
			i += 2
		}
	}
	for i, p := range pieces {
		if p == "[" || p == "]" {
			pieces[i] = `\` + p
		} else if p[0] == '\\' && len(p) > 1 {
			var err error
			if pieces[i], err = translateEscape(p, ""); err != nil {
				return "", err
			}
		}
	}
	if negated {
		return "[^" + strings.Join(pieces, "") + "]", nil
	}
	return "[" + strings.Join(pieces, "") + "]", nil
}
