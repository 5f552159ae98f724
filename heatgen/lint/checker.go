package lint

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/stoker-k8s/stoker/heatgen/internal/environment"
	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/parse"
	"github.com/stoker-k8s/stoker/heatgen/internal/props"
	"github.com/stoker-k8s/stoker/heatgen/internal/source"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
	"github.com/stoker-k8s/stoker/heatgen/schema"
)

// workPerPass keeps the worst input to a fraction of a second. The largest stack that Heat takes needs far less.
const workPerPass = 96 << 20

// checker checks one stack.
type checker struct {
	log
	opts      Options
	rules     []rule
	bundle    *source.Bundle
	root      *template
	env       environment.Environment
	envFaults []fault.Fault
	templates map[*source.Document]*template
	types     map[string]*props.Type
	contents  map[string]*value.Node
}

func newChecker(bundle *source.Bundle, parameters map[string]any, opts Options) *checker {
	opts.Schemas = cmp.Or(opts.Schemas, schema.Builtin())
	c := &checker{
		opts: opts, rules: allRules(), bundle: bundle,
		templates: map[*source.Document]*template{}, types: map[string]*props.Type{}, contents: map[string]*value.Node{},
	}
	c.log = newLog(c.rules, opts.Disable, bundle.Template.File)
	c.root = c.template(bundle.Template)

	kinds, hidden := map[string]value.Kind{}, map[string]bool{}
	for _, doc := range append(slices.Clip(bundle.Nested), bundle.Template) {
		for _, p := range c.template(doc).parameters {
			kinds[p.Name.Str], hidden[p.Name.Str] = p.Kind, p.Hidden || hidden[p.Name.Str]
		}
	}
	var files []*value.Node
	for _, doc := range bundle.Environments {
		files = append(files, doc.Root)
		c.concealEnvironment(doc, hidden)
	}
	report := fault.Sink(func(f fault.Fault) { c.envFaults = append(c.envFaults, f) })
	declared := func(name string) (value.Kind, bool) { kind, ok := kinds[name]; return kind, ok }
	c.env = environment.Merge(c.givenValues(parameters, report), files, declared, report)
	return c
}

// givenValues converts the caller's parameters. No file holds them, so they are placed at their declarations.
func (c *checker) givenValues(parameters map[string]any, report fault.Sink) *value.Node {
	given := value.NewMap(c.start)
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		pos := c.start
		if key := cmp.Or(c.root.section("parameters").Key(name), c.root.root.Key("parameters")); key != nil {
			pos = key.Pos
		}
		text, _ := json.Marshal(parameters[name])
		if v := parse.JSON(string(text), pos); v != nil {
			given.Set(value.NewString(name, pos), v)
		} else {
			report.Reportf(fault.ParameterValue, pos, "the value of parameter %q cannot be sent as JSON", name)
		}
	}
	return given
}

// documents returns the template, the environments and the nested templates.
func (c *checker) documents() []*source.Document {
	return slices.Concat([]*source.Document{c.bundle.Template}, c.bundle.Environments, c.bundle.Nested)
}

// builtin returns a type of Heat's own, or nil.
func (c *checker) builtin(name string) *props.Type {
	t, ok := c.types[name]
	if !ok {
		if description, exists := c.opts.Schemas.Describe(name); exists {
			t = props.Decode(description)
		}
		c.types[name] = t
	}
	return t
}

// content returns what get_file gives, or nil if the client would not have collected the file.
func (c *checker) content(name string) *value.Node {
	text, ok := c.contents[name]
	if file := c.bundle.Files[name]; !ok && file != nil {
		text = value.NewUnknown(value.String, value.Pos{})
		if file.Err == nil {
			text = value.NewString(file.Content(), value.Pos{})
		}
		c.contents[name] = text
	}
	return text
}

func (c *checker) run() {
	for _, r := range c.rules {
		if r.once != nil {
			r.once(reporter{r.name, c.record}, c)
		}
	}
	c.walk(&pass{imitating: true})
	for _, r := range c.rules {
		if r.passes != nil {
			r.passes(c)
		}
	}
}

// pass is one walk over the stack and those that it nests.
type pass struct {
	// imitating is set in the first pass, which sees just what Heat sees before it accepts a stack.
	// The others go deeper, and their faults become warnings of the rule named here, with a note.
	imitating bool
	rule      fault.Kind
	note      string

	// undecided leaves every condition open, and assumed replaces parameters of the root stack.
	undecided bool
	assumed   map[string]*value.Node
	shallow   bool

	budget fault.Budget
	// resources counts those of all stacks met so far.
	resources int
}

// hypothetical reports whether the pass looks at other values than those given.
func (p *pass) hypothetical() bool { return p.undecided || p.assumed != nil }

func (c *checker) walk(p *pass) {
	if c.halted {
		return
	}
	p.budget.Left = workPerPass
	c.pass = p
	c.visit(c.newStack(p, c.root, nil, c.env.Parameters))
	c.pass = nil
}

func (c *checker) visit(s *stack) {
	for _, r := range c.rules {
		if r.template != nil && !s.template.checked {
			r.template(reporter{r.name, c.record}, s.template)
		}
	}
	s.template.checked = true
	for _, r := range c.rules {
		if r.stack != nil && s.template.usable() && !c.halted {
			r.stack(reporter{r.name, c.record}, s)
		}
	}
	for _, r := range s.resources {
		if s.pass.shallow || c.halted {
			return
		}
		if nested := r.nested(); nested != nil {
			c.visit(nested)
			r.release()
		}
	}
}

// reporter reports for one rule.
type reporter struct {
	rule fault.Kind
	sink fault.Sink
}

func (p reporter) errorf(pos value.Pos, format string, args ...any) {
	p.sink.Reportf(p.rule, pos, format, args...)
}

func (p reporter) warnf(pos value.Pos, format string, args ...any) {
	p.sink.Warnf(p.rule, pos, format, args...)
}

func (p reporter) unknownKeys(n *value.Node, place string, allowed ...string) {
	p.sink.UnknownKeys(p.rule, n, place, allowed...)
}

// adopt reports the rule's own among faults that were found earlier.
func (p reporter) adopt(faults []fault.Fault) {
	for _, f := range faults {
		if f.Kind == p.rule {
			p.sink(f)
		}
	}
}

// adoptFromFiles reports the rule's own among the faults of reading the files.
// Those of a nested template count only once it is used, so they are left to [reporter.adoptFromTemplate].
func (p reporter) adoptFromFiles(c *checker) {
	p.adopt(c.bundle.Faults)
	for _, doc := range c.bundle.Environments {
		p.adopt(doc.Faults)
	}
	p.adoptFromTemplate(c.root)
}

func (p reporter) adoptFromTemplate(t *template) { p.adopt(t.faults) }
