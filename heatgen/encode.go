package heatgen

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// Heat reads YAML 1.1, where many bare words are numbers, dates or booleans. So a string
// goes without quotes only if it starts with a letter or slash and is not a keyword.
var (
	bareText = regexp.MustCompile(`^[A-Za-z/][ -~]*$`)
	keyword  = regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|true|false|null)$`)
	// blockText is what a literal block holds with no indentation hint and no invisible character.
	blockText   = regexp.MustCompile(`^[!-~]([ -~]*[!-~])?(\n+[ -~]*[!-~])*\n?$`)
	commentText = regexp.MustCompile(`^[ -~]*$`)
)

// flowWidth is the longest function call or list that is written on one line.
const flowWidth = 72

// encode writes a document with an empty line between its sections and between its resources.
func encode(document mapping) ([]byte, error) {
	if len(document) == 0 {
		return []byte("{}\n"), nil
	}
	var out bytes.Buffer
	for i, section := range document {
		node, err := toNode(mapping{section})
		if err != nil {
			return nil, err
		}
		var text bytes.Buffer
		encoder := yaml.NewEncoder(&text)
		encoder.SetIndent(2)
		if err := errors.Join(encoder.Encode(node), encoder.Close()); err != nil {
			return nil, err
		}
		if i > 0 {
			out.WriteByte('\n')
		}
		if section.key == "resources" {
			out.Write(spaceEntries(text.Bytes()))
		} else {
			out.Write(text.Bytes())
		}
		if i == len(document)-1 && endsInBlock(node) {
			out.WriteString("...\n") // Heat trims the text, which would cost the block its last newline.
		}
	}
	return out.Bytes(), nil
}

func endsInBlock(node *yaml.Node) bool {
	for len(node.Content) > 0 {
		node = node.Content[len(node.Content)-1]
	}
	return node.Style == yaml.LiteralStyle
}

// spaceEntries puts an empty line before each entry of a section but the first.
// No block keeps its trailing empty lines (see blockText), so no value changes.
func spaceEntries(section []byte) []byte {
	var out []byte
	entries := 0
	for line := range bytes.Lines(section) {
		if len(line) > 2 && line[0] == ' ' && line[2] != ' ' && line[2] != ':' {
			if entries++; entries > 1 {
				out = append(out, '\n')
			}
		}
		out = append(out, line...)
	}
	return out
}

func toNode(tree any) (*yaml.Node, error) {
	switch v := tree.(type) {
	case nil:
		return scalar("null"), nil
	case bool:
		return scalar(strconv.FormatBool(v)), nil
	case int:
		return scalar(strconv.Itoa(v)), nil
	case float64:
		return floatNode(v)
	case string:
		return stringNode(v)
	case []any:
		return listNode(v)
	case mapping:
		return mappingNode(v)
	case call:
		node, err := mappingNode(mapping{{v.name, v.args}})
		if err == nil && width(node) <= flowWidth {
			node.Style = yaml.FlowStyle
		}
		return node, err
	case error:
		return nil, v
	}
	panic(fmt.Sprintf("heatgen: %T in a tree", tree))
}

func scalar(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

func floatNode(f float64) (*yaml.Node, error) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return nil, fmt.Errorf("%v cannot be stored by Heat", f)
	}
	text := strconv.FormatFloat(f, 'f', -1, 64) // YAML 1.1 takes 1e6 for a string.
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return scalar(text), nil
}

func stringNode(s string) (*yaml.Node, error) {
	if !utf8.ValidString(s) {
		return nil, errors.New("the text is not valid UTF-8")
	}
	node := scalar(s)
	switch {
	case strings.Contains(s, "\n") && blockText.MatchString(s):
		node.Style = yaml.LiteralStyle
	case !bareText.MatchString(s) || len(s) <= len("false") && keyword.MatchString(s):
		node.Style = yaml.DoubleQuotedStyle
	}
	return node, nil
}

func listNode(items []any) (*yaml.Node, error) {
	node := &yaml.Node{Kind: yaml.SequenceNode}
	flat := true
	for i, item := range items {
		child, err := toNode(item)
		if err != nil {
			return nil, fmt.Errorf("%d: %w", i, err)
		}
		flat = flat && child.Kind == yaml.ScalarNode
		node.Content = append(node.Content, child)
	}
	if flat && width(node) <= flowWidth {
		node.Style = yaml.FlowStyle
	}
	return node, nil
}

func mappingNode(m mapping) (*yaml.Node, error) {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for _, e := range m {
		key, err := stringNode(e.key)
		if err != nil {
			return nil, fmt.Errorf("key %q: %w", e.key, err)
		}
		if key.Style == yaml.LiteralStyle {
			key.Style = yaml.DoubleQuotedStyle
		}
		if c, ok := e.value.(commented); ok {
			if !commentText.MatchString(c.comment) {
				return nil, fmt.Errorf("%s: the comment is not one line of ASCII", e.key)
			}
			key.HeadComment, e.value = c.comment, c.value
		}
		value, err := toNode(e.value)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.key, err)
		}
		node.Content = append(node.Content, key, value)
	}
	return node, nil
}

// width estimates the length of a node on one line, and stops counting beyond flowWidth.
func width(node *yaml.Node) int {
	if node.Style == yaml.LiteralStyle {
		return flowWidth + 1
	}
	total := len(node.Value)
	for _, child := range node.Content {
		if total += width(child) + len(", "); total > flowWidth {
			break
		}
	}
	return total
}
