// Package yaql checks the syntax of YAQL expressions, and the names of their functions. It does not evaluate them.
package yaql

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?P<call>[\pL_][\pL\pN_]*\()` +
		`|(?P<atom>\$[\pL\pN_]*|[0-9]+(?:\.[0-9]+)?\b|[\pL_][\pL\pN_]*` +
		"|'(?:[^'\\\\]|\\\\.)*'|\"(?:[^\"\\\\]|\\\\.)*\"|`(?:[^`\\\\]|\\\\.)*`)" +
		`|\?\.|=~|!~|>=|<=|!=|->|=>|[-+*/<>=.,()\[\]{}])`)
})

var binaryOperators = []string{
	".", "?.", "=~", "!~", "*", "/", "mod", "+", "-", ">", "<", ">=", "<=", "!=", "=", "in", "and", "or", "->",
}

// The classes of token that are not their own text.
const (
	atom    = "atom"
	call    = "call"
	end     = "end"
	invalid = "invalid"
)

const maxDepth = 200

type parser struct {
	text         string
	start, after int
	class        string
	depth        int

	calls []Call
	// mayStop is set after an operator at the top that may skip its right side.
	mayStop bool
}

// Parse returns the calls of an expression, or an error that does not quote it.
func Parse(expression string) ([]Call, error) {
	p := parser{text: expression}
	p.advance()
	switch {
	case p.value() && p.class == end:
		return p.calls, nil
	case p.class == end:
		return nil, errors.New("it ends too early")
	default:
		return nil, fmt.Errorf("character %d is unexpected", 1+utf8.RuneCountInString(expression[:p.start]))
	}
}

func (p *parser) advance() {
	rest := strings.TrimLeft(p.text[p.after:], " \t\r\n")
	p.start = len(p.text) - len(rest)
	match := token().FindStringSubmatch(rest)
	switch {
	case rest == "":
		p.class = end
		return
	case match == nil:
		p.class = invalid
		return
	case match[1] != "":
		p.class = call
	case strings.HasPrefix(match[2], "__"):
		p.class = invalid
	case match[2] != "" && match[2] != "not" && !slices.Contains(binaryOperators, match[2]):
		p.class = atom
	default:
		p.class = match[0]
	}
	p.after = p.start + len(match[0])
}

func (p *parser) accept(classes ...string) bool {
	if !slices.Contains(classes, p.class) {
		return false
	}
	p.advance()
	return true
}

// value reads operands joined by operators. Precedence has no bearing on whether that is well formed.
func (p *parser) value() bool {
	p.depth++
	defer func() { p.depth-- }()
	for p.depth <= maxDepth && p.operand() {
		for p.accept("[") {
			if !p.arguments("]") {
				return false
			}
		}
		p.mayStop = p.mayStop || p.depth == 1 && (p.class == "and" || p.class == "or" || p.class == "?.")
		if !p.accept(binaryOperators...) {
			return true
		}
	}
	return false
}

func (p *parser) operand() bool {
	for p.accept("+", "-", "not") {
		continue
	}
	switch {
	case p.accept("("):
		return p.value() && p.accept(")")
	case p.class == call:
		p.calls = append(p.calls, Call{Name: p.text[p.start : p.after-1], Reached: p.depth == 1 && !p.mayStop})
		p.advance()
		return p.arguments(")")
	case p.accept("["):
		return p.arguments("]")
	case p.accept("{"):
		return p.arguments("}")
	default:
		return p.accept(atom)
	}
}

// arguments reads positional arguments, of which any but the last may be left out, and then named ones.
func (p *parser) arguments(closing string) bool {
	if p.accept(closing) {
		return true
	}
	for named := false; ; {
		for !named && p.accept(",") {
			continue
		}
		if !p.value() {
			return false
		}
		if p.accept("=>") {
			if named = true; !p.value() {
				return false
			}
		} else if named {
			return false
		}
		if !p.accept(",") {
			return p.accept(closing)
		}
	}
}
