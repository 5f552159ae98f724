package parse

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

// The forms of numbers in YAML 1.1, as far as PyYAML follows it.
var (
	intForm = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[-+]?(0b[01_]+|0x[0-9a-fA-F_]+|0[0-7_]*|[1-9][0-9_]*(:[0-5]?[0-9])*)$`)
	})
	floatForm = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(([-+]?[0-9][0-9_]*\.|\.[0-9])[0-9_]*([eE][-+][0-9]+)?` +
			`|[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+\.[0-9_]*|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)
	})
)

// impliedTag returns the type that YAML 1.1 gives a scalar without quotes or tag. Heat keeps dates as strings.
func impliedTag(text string) string {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return "!!null"
	case "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON",
		"no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF":
		return "!!bool"
	case "<<":
		return "!!merge"
	case "=":
		return "!!value"
	}
	switch {
	case strings.IndexByte("0123456789+-.", text[0]) < 0:
		return "!!str"
	case intForm().MatchString(text):
		return "!!int"
	case floatForm().MatchString(text):
		return "!!float"
	default:
		return "!!str"
	}
}

// scalar builds a value of a tag's type. It fails if there is no such type or the text does not fit it.
func scalar(tag, text string, pos value.Pos) (*value.Node, bool) {
	switch tag {
	case "!!str", "!!timestamp", "!!binary":
		return value.NewString(text, pos), true
	case "!!null":
		return &value.Node{Kind: value.Null, Pos: pos}, true
	case "!!bool":
		word := strings.ToLower(text)
		n := value.NewBool(word == "yes" || word == "true" || word == "on", pos)
		n.Str = text
		return n, impliedTag(word) == tag
	case "!!int":
		return integer(strings.ReplaceAll(text, "_", ""), pos)
	case "!!float":
		f, ok := float(strings.ToLower(strings.ReplaceAll(text, "_", "")))
		return &value.Node{Kind: value.Float, Num: f, Pos: pos}, ok
	default:
		return nil, false
	}
}

func integer(text string, pos value.Pos) (*value.Node, bool) {
	if !strings.Contains(text, ":") {
		return value.ParseInt(text, 0, pos)
	}
	f, ok := float(text)
	if !ok {
		return nil, false
	}
	return (&value.Node{Kind: value.Float, Num: f, Pos: pos}).ToInt()
}

// float also reads base 60, in which 1:30 is 90.
func float(text string) (float64, bool) {
	digits, negative := strings.CutPrefix(text, "-")
	digits = strings.NewReplacer(".inf", "inf", ".nan", "nan").Replace(digits)
	sum := 0.0
	for part := range strings.SplitSeq(digits, ":") {
		f, err := strconv.ParseFloat(part, 64)
		if err != nil && !math.IsInf(f, 0) {
			return 0, false
		}
		sum = sum*60 + f
	}
	if negative {
		sum = -sum
	}
	return sum, true
}
