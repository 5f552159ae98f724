package props

import (
	"fmt"
	"strings"

	"github.com/stoker-k8s/stoker/heatgen/internal/eval"
	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

// coerce returns v as the schema's kind, or nil and what was wanted.
func coerce(s *Schema, v *value.Node) (converted *value.Node, wanted string) {
	if v.Kind == value.Null && s.Kind != value.Unknown {
		return zero(s, v), ""
	}
	wanted, from := s.Kind.String(), []value.Kind{s.Kind}
	switch s.Kind {
	case value.String:
		from = append(from, value.Int, value.Bool)
	case value.Int:
		wanted, from = "a whole number", append(from, value.Float, value.Bool, value.String)
	case value.Float:
		from = append(from, value.Int, value.Bool, value.String)
	case value.Bool:
		wanted, from = "true or false", append(from, value.String)
	case value.List, value.Map:
		if s.parameter != nil {
			from = append(from, value.List, value.String)
		}
	default:
		return v, ""
	}
	if !v.MayBe(from...) {
		return nil, wanted
	}
	if v.Kind == value.Unknown || v.Kind == s.Kind {
		return v, ""
	}
	switch s.Kind {
	case value.String:
		converted = v.ToString()
	case value.Int:
		converted, _ = v.ToInt()
	case value.Float:
		converted, _ = v.ToNumber()
	case value.Bool:
		if strings.EqualFold(v.Str, "true") || strings.EqualFold(v.Str, "false") {
			converted, _ = v.ToBool()
		}
	case value.List:
		converted = v.CommaList()
	default:
		converted = v
	}
	return converted, wanted
}

// zero is what null turns into: the default, or the empty value of the kind.
func zero(s *Schema, null *value.Node) *value.Node {
	if s.Default.Truthy() {
		if converted, _ := coerce(s, s.Default.At(null.Pos)); converted != nil {
			return converted
		}
	}
	empty := &value.Node{Kind: s.Kind, Pos: null.Pos, Pending: null.Pending}
	if empty.Numeric() && s.Kind != value.Bool {
		empty.Kind, empty.Str = value.Int, "0"
	}
	return empty
}

// mismatchHint guesses how a value came to be of the wrong type.
func mismatchHint(s *Schema, v *value.Node) string {
	if v.Secret {
		return ""
	}
	if v.Kind == value.Float && s.Kind == value.String {
		return "; quote it"
	}
	for key := range v.Entries() {
		switch since := eval.Since(key.Str); {
		case since != "" && len(v.Keys) > 1:
			return fmt.Sprintf("; %s is a function only if it is the sole key of its map", key.Str)
		case since != "":
			return fmt.Sprintf("; %s needs heat_template_version %s or later", key.Str, since)
		case len(v.Keys) == 1:
			return strings.TrimSuffix(fault.Hint(key, eval.FunctionNames()), fmt.Sprintf("; did you mean %q?", key.Str))
		}
	}
	return ""
}
