package lint

import (
	"slices"
	"strings"

	"github.com/stoker-k8s/stoker/heatgen/internal/eval"
	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/param"
	"github.com/stoker-k8s/stoker/heatgen/internal/props"
	"github.com/stoker-k8s/stoker/heatgen/internal/source"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

const versionKey = "heat_template_version"

// template is what can be said of a template without the values of its parameters.
type template struct {
	// root is nil if the file could not be parsed.
	root *value.Node
	// version is empty if the file is no HOT template. If it is misspelt, this is the likeliest one.
	version    eval.Version
	parameters []*param.Parameter
	// faults were met in reading the file and the declarations of parameters.
	faults []fault.Fault

	isRoot bool
	// generated is set for the template that Heat makes for the members of a group.
	generated     bool
	checked       bool
	asType        *props.Type
	decidersFound map[string][]*value.Node
}

func (c *checker) template(doc *source.Document) *template {
	if t := c.templates[doc]; t != nil {
		return t
	}
	t := &template{root: doc.Root, faults: slices.Clip(doc.Faults), isRoot: doc == c.bundle.Template}
	c.templates[doc] = t
	if name := t.root.Get(versionKey); name != nil {
		t.version = likeliestVersion(name.Str)
	}
	// Which lines of a broken file hold a hidden default cannot be told.
	c.text(&doc.File.File).allSecret = t.root == nil && strings.Contains(doc.File.Text, "hidden")
	if !t.usable() {
		return t
	}
	for name, declaration := range t.section("parameters").Entries() {
		p := param.Parse(name, declaration, t.version, func(f fault.Fault) { t.faults = append(t.faults, f) })
		t.parameters = append(t.parameters, p)
		for key, item := range declaration.Entries() {
			if p.Hidden && !slices.Contains([]string{"type", "hidden", "description", "label"}, key.Str) {
				c.conceal(key)
				c.conceal(item)
			}
		}
	}
	return t
}

func likeliestVersion(name string) eval.Version {
	if version, ok := eval.LookupVersion(name); ok {
		return version
	}
	for _, date := range eval.VersionNames() {
		if version, _ := eval.LookupVersion(date); date >= name && strings.HasPrefix(name, "20") {
			return version
		}
	}
	return eval.Wallaby
}

func (t *template) usable() bool { return t.version != "" }

// section returns a section, or nil if it is missing or the version has none of that name.
func (t *template) section(name string) *value.Node {
	if !t.usable() || name == "conditions" && t.version < eval.Newton {
		return nil
	}
	return t.root.Get(name)
}

// eachMap visits every map in which a function may stand, whatever the conditions.
func (t *template) eachMap(visit func(m *value.Node)) {
	for _, name := range []string{"conditions", "resources", "outputs"} {
		for _, definition := range t.section(name).Entries() {
			eachMap(definition, visit)
		}
	}
}

func eachMap(n *value.Node, visit func(m *value.Node)) {
	if n == nil {
		return
	}
	if n.Kind == value.Map {
		visit(n)
	}
	for _, item := range n.Items {
		eachMap(item, visit)
	}
}

// parameterRead returns the name in a call of get_param, as it is written, or nil for any other value.
func parameterRead(n *value.Node) *value.Node {
	args := n.Get("get_param")
	if args == nil {
		args = n.Get("Ref")
	}
	if len(args.Elements()) > 0 {
		return args.Items[0]
	}
	return args
}
