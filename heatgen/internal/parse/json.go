package parse

import (
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

// jsonReader adds positions to a text that encoding/json has found well formed.
type jsonReader struct {
	*decoder
	text         string
	offset       int
	line, column int
}

func (d *decoder) json(text string) *value.Node {
	r := jsonReader{decoder: d, text: text, line: 1, column: 1}
	var syntax *json.SyntaxError
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); errors.As(err, &syntax) {
		r.advance(max(0, int(syntax.Offset)-1))
		problem := syntax.Error()
		if strings.HasSuffix(problem, "exceeded max depth") {
			return d.tooDeep(r.pos())
		}
		if quoted := strings.Index(problem, "' "); quoted > 0 {
			problem = "unexpected character" + problem[quoted+1:]
		}
		return d.fail(fault.Syntax, r.pos(), "bad JSON: %s", problem)
	}
	return r.value(0)
}

func (r *jsonReader) pos() value.Pos { return r.at(r.line, r.column) }

func (r *jsonReader) advance(bytes int) string {
	passed := r.text[r.offset : r.offset+bytes]
	r.offset += bytes
	lastLine := passed
	if end := strings.LastIndexByte(passed, '\n'); end >= 0 {
		r.line, r.column, lastLine = r.line+strings.Count(passed, "\n"), 1, passed[end+1:]
	}
	r.column += utf8.RuneCountInString(lastLine)
	return passed
}

// next skips space and separators, and returns the first byte of the next token.
func (r *jsonReader) next() byte {
	rest := r.text[r.offset:]
	r.advance(len(rest) - len(strings.TrimLeft(rest, " \t\r\n,:")))
	return r.text[r.offset]
}

func (r *jsonReader) value(depth int) *value.Node {
	first := r.next()
	pos := r.pos()
	switch {
	case depth > MaxDepth:
		return r.tooDeep(pos)
	case first == '"':
		return value.NewString(r.string(), pos)
	case first == '[' || first == '{':
		var items []*value.Node
		for r.advance(1); r.next() != ']' && r.next() != '}'; {
			if items = append(items, r.value(depth+1)); r.failed {
				return nil
			}
		}
		r.advance(1)
		if first == '[' {
			return value.NewList(items, pos)
		}
		m := value.NewMap(pos)
		for i := 0; i < len(items); i += 2 {
			r.set(m, items[i], items[i+1])
		}
		return m
	default:
		return r.word(pos)
	}
}

func (r *jsonReader) string() string {
	end, escaped := r.offset+1, false
	for ; r.text[end] != '"'; end++ {
		if r.text[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	quoted := r.advance(end + 1 - r.offset)
	text := quoted[1 : len(quoted)-1]
	if escaped {
		_ = json.Unmarshal([]byte(quoted), &text) // the whole text is known to be well formed
	}
	return text
}

func (r *jsonReader) word(pos value.Pos) *value.Node {
	length := strings.IndexAny(r.text[r.offset:], " \t\r\n,]}")
	if length < 0 {
		length = len(r.text) - r.offset
	}
	word := r.advance(length)
	switch word {
	case "null":
		return &value.Node{Kind: value.Null, Pos: pos}
	case "true", "false":
		return value.NewBool(word == "true", pos)
	}
	if i, ok := value.ParseInt(word, 10, pos); ok {
		return i
	}
	f, err := strconv.ParseFloat(word, 64)
	if err != nil && !math.IsInf(f, 0) {
		return r.fail(fault.Syntax, pos, "bad JSON: not a number")
	}
	return &value.Node{Kind: value.Float, Num: f, Pos: pos}
}
