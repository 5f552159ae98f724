// Package parse reads YAML and JSON into values with positions, the way Heat and its client read them.
package parse

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

const (
	// MaxFileSize is the most that is read of any file. Heat takes no more in a whole request.
	MaxFileSize = 1 << 20
	// MaxDepth is the deepest nesting of lists and maps.
	MaxDepth = 200
	// maxSeparators bounds the number of values before they are parsed, since each takes far more memory than text.
	maxSeparators = 200_000
)

// Document is a parsed file.
type Document struct {
	// Root is nil if the file could not be parsed.
	Root   *value.Node
	Faults []fault.Fault
	// Normalized tells that Heat's client changes the text's meaning before Heat sees it,
	// as it does when it turns every key into a string.
	Normalized bool
}

// Template parses a template, which is JSON if it starts with a brace and YAML otherwise.
func Template(file *value.File) *Document {
	return parse(file, func(d *decoder) *value.Node {
		// The client strips the text. Blank lines are kept here, for the sake of line numbers.
		text := strings.TrimRightFunc(file.Text, unicode.IsSpace)
		body := strings.TrimLeftFunc(text, unicode.IsSpace)
		if strings.HasPrefix(body, "{") {
			return d.json(text)
		}
		lead := text[:len(text)-len(body)]
		d.doc.Normalized = strings.Trim(lead, "\r\n") != ""
		return d.yaml(strings.Repeat("\n", strings.Count(lead, "\n")) + body)
	})
}

// YAML parses a file that is always read as YAML, as environments are.
func YAML(file *value.File) *Document {
	return parse(file, func(d *decoder) *value.Node { return d.yaml(file.Text) })
}

// JSON parses a text that is no file, and gives each part the position pos. It returns nil for bad JSON.
func JSON(text string, pos value.Pos) *value.Node {
	d := decoder{doc: &Document{}, fixed: &pos}
	return d.json(text)
}

func parse(file *value.File, read func(*decoder) *value.Node) *Document {
	d := &decoder{file: file, doc: &Document{}}
	switch {
	case len(file.Text) > MaxFileSize:
		d.fail(fault.Limit, d.at(1, 1), "the file is larger than %d bytes", MaxFileSize)
	case separators(file.Text) > maxSeparators:
		d.fail(fault.Limit, d.at(1, 1), "the file has more than %d separators, such as commas and colons", maxSeparators)
	case !utf8.ValidString(file.Text):
		line := 1
		for text := range strings.Lines(file.Text) {
			if !utf8.ValidString(text) {
				break
			}
			line++
		}
		d.fail(fault.Syntax, d.at(line, 1), "the file is not UTF-8; save it in that encoding")
	default:
		if root := read(d); !d.failed {
			d.doc.Root = root
		}
	}
	return d.doc
}

func separators(text string) (count int) {
	for _, separator := range []string{",", ":", "[", "{", "- ", "-\n", "? "} {
		count += strings.Count(text, separator)
	}
	return count
}

// decoder holds what reading YAML and reading JSON have in common.
type decoder struct {
	file   *value.File
	fixed  *value.Pos
	doc    *Document
	failed bool
}

func (d *decoder) at(line, column int) value.Pos {
	if d.fixed != nil {
		return *d.fixed
	}
	return value.Pos{File: d.file, Line: int32(line), Column: int32(column)}
}

// fail records why the file cannot be read. The message never quotes the text, which may be a secret.
func (d *decoder) fail(kind fault.Kind, pos value.Pos, format string, args ...any) *value.Node {
	if !d.failed {
		d.failed = true
		d.doc.Faults = []fault.Fault{{Kind: kind, Pos: pos, Message: fmt.Sprintf(format, args...)}}
	}
	return nil
}

func (d *decoder) tooDeep(pos value.Pos) *value.Node {
	return d.fail(fault.Limit, pos, "lists and maps are nested more than %d deep", MaxDepth)
}

// set adds a key to a map. The last of two equal keys wins, as in Python.
func (d *decoder) set(m, key, item *value.Node) {
	const mostReported = 100
	if first := m.Set(key, item); first != nil && len(d.doc.Faults) < mostReported {
		d.doc.Faults = append(d.doc.Faults, fault.Fault{
			Kind: fault.DuplicateKey, Pos: key.Pos, Mild: true,
			Message: fmt.Sprintf("this key repeats the one on line %d, whose value is dropped", first.Pos.Line),
		})
	}
}
