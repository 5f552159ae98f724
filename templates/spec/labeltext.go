package spec

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// parseLabelText reads labels written as one text: KEY=VALUE pairs, or a dictionary as Python or JSON prints it.
func parseLabelText(text string) (label.Set, error) {
	switch text = strings.TrimSpace(text); {
	case text == "" || text == "-":
		return label.Set{}, nil
	case strings.HasPrefix(text, "{"):
		return parseDict(text)
	}
	return label.Split(strings.ReplaceAll(text, "\n", ","))
}

// dictEntry matches `key: value,` where each is a quoted string or a bare word such as True.
var dictEntry = sync.OnceValue(func() *regexp.Regexp {
	const literal = `\s*(u?'(?:[^'\\]|\\.)*'|u?"(?:[^"\\]|\\.)*"|[\w.+-]+)\s*`
	return regexp.MustCompile(`^` + literal + `:` + literal + `(?:,|$)`)
})

var errNotDict = errors.New("labels is not a dictionary such as {'kube_tag': 'v1.34.3'}")

func parseDict(text string) (label.Set, error) {
	rest, closed := strings.CutSuffix(text[1:], "}")
	if !closed {
		return nil, errNotDict
	}
	set := label.Set{}
	for strings.TrimSpace(rest) != "" {
		match := dictEntry().FindStringSubmatch(rest)
		if match == nil {
			return nil, errNotDict
		}
		key, keyErr := unquote(match[1])
		value, valueErr := unquote(match[2])
		if keyErr != nil || valueErr != nil {
			return nil, errNotDict
		}
		if _, seen := set[key]; seen {
			return nil, fmt.Errorf("label %.80q is given twice", key)
		}
		set[key], rest = value, rest[len(match[0]):]
	}
	return set, nil
}

func unquote(literal string) (string, error) {
	if literal == "None" || literal == "null" {
		return "", nil
	}
	quote := literal[len(literal)-1]
	if quote != '\'' && quote != '"' {
		return literal, nil
	}
	var text strings.Builder
	for rest := strings.TrimPrefix(literal[:len(literal)-1], "u")[1:]; rest != ""; {
		r, _, tail, err := strconv.UnquoteChar(rest, quote)
		if err != nil {
			return "", err
		}
		text.WriteRune(r)
		rest = tail
	}
	return text.String(), nil
}
