package spec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// MaxTemplateBytes bounds the file of a cluster template.
const MaxTemplateBytes = 64 << 10

const labelsField = "labels"

// ParseClusterTemplate reads YAML or JSON with Magnum's field names, such as the output of
// `openstack coe cluster template show -f yaml`. A field that is left out has Magnum's default.
// The warnings name each field and label that has no effect.
func ParseClusterTemplate(data []byte) (t ClusterTemplate, warnings []string, err error) {
	root, err := parseDocument(data)
	if err != nil {
		return ClusterTemplate{}, nil, err
	}
	t = DefaultClusterTemplate()
	var r report
	eachEntry(root, fieldName, &r, func(name, where string, value *yaml.Node) {
		if name == labelsField {
			t.Labels = label.Merge(nil, readLabels(value, where, &r))
			return
		}
		text, ok := nodeText(value)
		if !ok && name != "links" && setters[name] != nil {
			r.failf("%s%s takes a plain value", where, name)
			return
		}
		t.setField(name, text, where, &r)
	})
	if !r.ok() {
		return ClusterTemplate{}, nil, r.err()
	}
	return t, r.warnings, nil
}

// parseDocument returns the one mapping in data. Working on nodes keeps line numbers, and keeps 1.30 as text.
func parseDocument(data []byte) (*yaml.Node, error) {
	if len(data) > MaxTemplateBytes {
		return nil, fmt.Errorf("the cluster template is over the limit of %d KiB", MaxTemplateBytes>>10)
	}
	if json.Valid(data) {
		// JSON may escape a slash, which the YAML parser does not know.
		data = []byte(strings.NewReplacer(`\\`, `\\`, `\/`, `/`).Replace(string(data)))
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("not YAML or JSON: %s%s", strings.TrimPrefix(err.Error(), "yaml: "), syntaxHint(data))
		}
		if isNull(document.Content[0]) {
			continue
		}
		if root != nil {
			return nil, fmt.Errorf("line %d: a second document starts here; a file holds one cluster template", document.Line)
		}
		root = document.Content[0]
	}
	if root == nil {
		return nil, errors.New("the cluster template is empty")
	}
	if root.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("line %d: a cluster template is a mapping of fields, such as `image_id: ubuntu`", root.Line)
	}
	return root, nil
}

// syntaxHint names what cannot be seen in an editor, or comes along when text is pasted.
func syntaxHint(data []byte) string {
	for i, line := range strings.Split(string(data), "\n") {
		for _, cause := range [][2]string{{"\t", "a tab"}, {"\u00a0", "a no-break space"}, {"```", "a Markdown fence"}} {
			if strings.Contains(line, cause[0]) {
				return fmt.Sprintf("\n  line %d holds %s", i+1, cause[1])
			}
		}
	}
	return ""
}

// eachEntry visits a mapping under cleaned keys, and refuses a key that is given twice.
func eachEntry(mapping *yaml.Node, clean func(string) string, r *report, visit func(key, where string, value *yaml.Node)) {
	lines := map[string]int{}
	for i := 0; i < len(mapping.Content); i += 2 {
		keyNode := mapping.Content[i]
		key, where := clean(keyNode.Value), fmt.Sprintf("line %d: ", keyNode.Line)
		if first, seen := lines[key]; seen {
			r.failf("%s%.80q is already given on line %d", where, key, first)
			continue
		}
		lines[key] = keyNode.Line
		visit(key, where, resolve(mapping.Content[i+1]))
	}
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

// nodeText gives a scalar as it was written, and a list of scalars joined with commas.
func nodeText(n *yaml.Node) (string, bool) {
	if isNull(n) {
		return "", true
	}
	if n.Kind != yaml.SequenceNode {
		return n.Value, n.Kind == yaml.ScalarNode
	}
	items := make([]string, len(n.Content))
	for i, item := range n.Content {
		// An alias is refused here, since a list of them can be far larger than the file.
		if item.Kind != yaml.ScalarNode || item.Value == "" {
			return "", false
		}
		items[i] = item.Value
	}
	return strings.Join(items, ","), true
}

// readLabels reads a mapping, one string, or a list of KEY=VALUE, and normalizes it.
func readLabels(n *yaml.Node, where string, r *report) label.Set {
	set := label.Set{}
	add := func(name, value, where string) {
		if _, _, err := label.Normalize(label.Set{name: value}); err != nil {
			r.failAt(where, err)
			return
		}
		set[name] = value
	}
	if n.Kind == yaml.MappingNode {
		eachEntry(n, strings.TrimSpace, r, func(name, where string, value *yaml.Node) {
			if text, ok := nodeText(value); ok {
				add(name, text, where)
			} else {
				r.failf("%slabel %.80q takes a plain value or a list of them", where, name)
			}
		})
		return r.normalize(set)
	}
	text, ok := nodeText(n)
	if !ok {
		r.failf("%slabels takes a mapping, or KEY=VALUE pairs", where)
		return nil
	}
	set, err := parseLabelText(text)
	if err == nil {
		_, _, err = label.Normalize(set)
	}
	if err != nil {
		r.failAt(where, err)
		return nil
	}
	return r.normalize(set)
}
