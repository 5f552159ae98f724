package parse

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

// yamlReader turns yaml.v3's syntax tree into the values that PyYAML would construct.
type yamlReader struct {
	*decoder
	// anchors holds nil for an anchor whose value is still being read.
	anchors map[string]*value.Node
	masked  bool
	// mergedSize sums what merge keys have copied.
	mergedSize int
}

func (d *decoder) yaml(text string) *value.Node {
	r := yamlReader{decoder: d, anchors: map[string]*value.Node{}}
	first, second, err := documents(text)
	if err != nil {
		if masked := mask(text); masked != text {
			text, r.masked = masked, true
			first, second, err = documents(text)
		}
	}
	switch {
	case err != nil:
		return r.syntaxError(text, err)
	case second != nil:
		return d.fail(fault.Syntax, d.at(second.Line, second.Column), "a second YAML document starts here; Heat reads only one")
	case first == nil:
		return &value.Node{Kind: value.Null, Pos: d.at(1, 1)}
	default:
		return r.value(first.Content[0], 0)
	}
}

func documents(text string) (first, second *yaml.Node, err error) {
	stream := yaml.NewDecoder(strings.NewReader(text))
	for _, target := range []**yaml.Node{&first, &second} {
		document := new(yaml.Node)
		if err := stream.Decode(document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, nil, err
		}
		*target = document
	}
	return first, second, nil
}

func (r *yamlReader) syntaxError(text string, err error) *value.Node {
	problem, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if rest, ok := strings.CutPrefix(problem, "line "); ok {
		number, message, _ := strings.Cut(rest, ": ")
		line, _ = strconv.Atoi(number)
		problem = message
	}
	if name, ok := strings.CutPrefix(problem, "unknown anchor '"); ok {
		before, _, _ := strings.Cut(text, "*"+strings.TrimSuffix(name, "' referenced"))
		problem, line = "an alias names no anchor; quote text that starts with *", 1+strings.Count(before, "\n")
	}
	if strings.HasPrefix(problem, "exceeded max depth") {
		return r.tooDeep(r.at(line, 1))
	}
	if strings.HasPrefix(problem, "did not find expected") {
		// For these, yaml.v3 counts from 0 and points at the start of the enclosing list or map.
		line = firstBadLine(text, line, err)
	}
	return r.fail(fault.Syntax, r.at(line, 1), "bad YAML: %s%s", problem, invisibleCause(text, line))
}

// invisibleCause names a character at or just above a faulty line that looks like a space but is none.
func invisibleCause(text string, line int) string {
	lines := strings.SplitN(text, "\n", line+1)
	for _, suspect := range lines[min(max(line-2, 0), len(lines)):min(line, len(lines))] {
		if strings.HasPrefix(strings.TrimLeft(suspect, " "), "\t") {
			return "; indent with spaces, not tabs"
		}
		if strings.Contains(suspect, "\u00a0") {
			return "; there is a no-break space nearby"
		}
	}
	return ""
}

// firstBadLine finds the shortest run of lines that fails as the whole text does.
func firstBadLine(text string, from int, whole error) int {
	const longestSearched = 64 << 10
	if len(text) > longestSearched {
		return from
	}
	var ends []int
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		ends = append(ends, end)
	}
	i, _ := slices.BinarySearchFunc(ends, whole.Error(), func(end int, want string) int {
		if _, _, err := documents(text[:end]); err != nil && err.Error() == want {
			return 0
		}
		return -1
	})
	if i == len(ends) {
		return from
	}
	return i + 1
}

func (r *yamlReader) value(n *yaml.Node, depth int) *value.Node {
	pos := r.at(n.Line, n.Column)
	if depth > MaxDepth {
		return r.tooDeep(pos)
	}
	if n.Kind == yaml.AliasNode {
		if target := r.anchors[n.Value]; target != nil {
			return target
		}
		return r.fail(fault.Syntax, pos, "an alias stands within its own anchor")
	}
	if n.Anchor != "" {
		if _, taken := r.anchors[n.Anchor]; taken {
			return r.fail(fault.Syntax, pos, "this anchor's name is taken; Heat allows each name once")
		}
		r.anchors[n.Anchor] = nil
	}
	built := r.construct(n, pos, depth)
	if r.failed {
		return nil
	}
	if built.Size() > value.MaxSize {
		return r.fail(fault.Limit, pos, "with its aliases written out, this is larger than %d bytes", value.MaxSize)
	}
	if n.Anchor != "" {
		r.anchors[n.Anchor] = built
	}
	return built
}

func (r *yamlReader) construct(n *yaml.Node, pos value.Pos, depth int) *value.Node {
	switch {
	case n.Kind == yaml.MappingNode && (n.Tag == "!!map" || n.Tag == "!!set"):
		return r.mapping(n, pos, depth)
	case n.Kind == yaml.SequenceNode && (n.Tag == "!!seq" || n.Tag == "!!omap" || n.Tag == "!!pairs"):
		items := make([]*value.Node, len(n.Content))
		for i, child := range n.Content {
			if items[i] = r.value(child, depth+1); r.failed {
				return nil
			}
		}
		return value.NewList(items, pos)
	case n.Kind == yaml.ScalarNode:
		text, tag := n.Value, n.Tag
		if r.masked {
			text = unmask(n)
		}
		if n.Style == 0 {
			tag = impliedTag(text)
		}
		if built, ok := scalar(tag, text, pos); ok {
			return built
		}
		if n.Style == 0 {
			return r.fail(fault.Syntax, pos, "YAML gives this text a meaning that Heat cannot read; quote it")
		}
	}
	return r.fail(fault.Syntax, pos, "Heat cannot read this YAML tag; write a function as a map, and quote text that starts with !")
}

func (r *yamlReader) mapping(n *yaml.Node, pos value.Pos, depth int) *value.Node {
	own := value.NewMap(pos)
	own.Keys, own.Items = make([]*value.Node, 0, len(n.Content)/2), make([]*value.Node, 0, len(n.Content)/2)
	var merged []*value.Node
	for pair := range slices.Chunk(n.Content, 2) {
		if pair[0].Tag == "!!merge" {
			source := r.value(pair[1], depth+1)
			if r.failed {
				return nil
			}
			if r.mergedSize += source.Size(); r.mergedSize > value.MaxSize {
				return r.fail(fault.Limit, pos, "the file merges more than %d bytes", value.MaxSize)
			}
			merged = append(merged, mergeSources(source)...)
			continue
		}
		key, item := r.key(pair[0], depth), r.value(pair[1], depth+1)
		if r.failed {
			return nil
		}
		r.set(own, key, item)
	}
	if merged == nil {
		return own
	}
	all := value.NewMap(pos)
	for _, source := range append(merged, own) {
		if source.Kind != value.Map {
			return r.fail(fault.Syntax, source.Pos, "<< merges only maps")
		}
		for key, item := range source.Entries() {
			all.Set(key, item)
		}
	}
	return all
}

// mergeSources returns the maps of a merge key, the one that wins last.
func mergeSources(n *value.Node) []*value.Node {
	if n.Kind != value.List {
		return []*value.Node{n}
	}
	sources := slices.Clone(n.Items)
	slices.Reverse(sources)
	return sources
}

// key reads a key. It becomes a string, since the client sends templates as JSON.
func (r *yamlReader) key(n *yaml.Node, depth int) *value.Node {
	if n.Kind == yaml.ScalarNode && n.Value == "=" {
		return value.NewString(n.Value, r.at(n.Line, n.Column))
	}
	key := r.value(n, depth+1)
	switch {
	case r.failed || key.Kind == value.String:
		return key
	case key.Kind == value.List || key.Kind == value.Map:
		return r.fail(fault.Syntax, key.Pos, "a key cannot be %s; quote text that has {{ }} in it", key.Kind)
	default:
		r.doc.Normalized = true
		return value.NewString(key.JSON(), key.Pos)
	}
}
