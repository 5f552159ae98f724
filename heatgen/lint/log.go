package lint

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/stoker-k8s/stoker/heatgen/internal/environment"
	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/source"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

const (
	// maxFindings bounds the errors of one stack, and its warnings.
	maxFindings   = 1000
	maxSourceLine = 200
)

// log turns faults into findings.
type log struct {
	start     value.Pos
	disabled  map[fault.Kind]bool
	essential map[fault.Kind]bool
	pass      *pass
	// halted is set once a limit is reached.
	halted bool

	faults []fault.Fault
	counts map[bool]int
	// firstPass tells in which pass a rule first found fault with a place, and said holds each fault once.
	firstPass map[fault.Fault]*pass
	said      map[fault.Fault]bool
	texts     map[*value.File]*text
}

func newLog(rules []rule, disable []string, root *source.File) log {
	l := log{
		start:    value.Pos{File: &root.File, Line: 1, Column: 1},
		disabled: map[fault.Kind]bool{}, essential: map[fault.Kind]bool{}, counts: map[bool]int{},
		firstPass: map[fault.Fault]*pass{}, said: map[fault.Fault]bool{}, texts: map[*value.File]*text{},
	}
	for _, r := range rules {
		l.essential[r.name] = r.essential
		l.disabled[r.name] = !r.essential && slices.Contains(disable, string(r.name))
	}
	return l
}

func (l *log) record(f fault.Fault) {
	if f.Pos.File == nil {
		f.Pos = l.start
	}
	place := fault.Fault{Kind: f.Kind, Pos: f.Pos}
	if first, seen := l.firstPass[place]; l.said[f] || seen && first != l.pass && l.pass != nil || l.halted && l.pass != nil {
		return
	}
	l.firstPass[place], l.said[f] = l.pass, true
	if f.Kind == fault.Limit {
		l.halt()
	}
	if l.silenced(f) {
		return
	}
	if p := l.pass; p != nil && !p.imitating && !f.Mild && (f.Kind != fault.Limit || p.hypothetical()) {
		f.Kind, f.Mild, f.Message = p.rule, true, f.Message+" ("+p.note+")"
		if l.silenced(f) {
			return
		}
	}
	switch l.counts[f.Mild]++; {
	case l.counts[f.Mild] <= maxFindings:
		l.faults = append(l.faults, f)
	case l.counts[f.Mild] > maxFindings+1:
	case f.Mild:
		l.faults = append(l.faults, fault.Fault{Kind: fault.NotChecked, Pos: l.start, Mild: true, Message: "further warnings are left out"})
	default:
		l.halt()
		l.faults = append(l.faults, fault.Fault{Kind: fault.Limit, Pos: l.start, Message: "there are too many errors to go on"})
	}
}

func (l *log) halt() {
	if l.halted = true; l.pass != nil {
		l.pass.budget.Left = -1
	}
}

func (l *log) silenced(f fault.Fault) bool {
	return !l.essential[f.Kind] && (l.disabled[f.Kind] || l.text(f.Pos.File).disables(string(f.Kind), f.Pos.Line))
}

func (l *log) text(file *value.File) *text {
	if l.texts[file] == nil {
		l.texts[file] = &text{file: file, secret: map[int32]bool{}}
	}
	return l.texts[file]
}

// conceal keeps the lines of a value out of findings.
func (l *log) conceal(n *value.Node) {
	if n == nil || n.Pos.File == nil {
		return
	}
	l.text(n.Pos.File).secret[n.Pos.Line] = true
	for _, part := range slices.Concat(n.Keys, n.Items) {
		l.conceal(part)
	}
}

// concealEnvironment conceals all but the registry and the values that are known not to be hidden,
// because a secret may stand under a misspelt name.
func (l *log) concealEnvironment(doc *source.Document, hidden map[string]bool) {
	l.text(&doc.File.File).allSecret = !doc.Root.Is(value.Map)
	for key, section := range doc.Root.Entries() {
		if key.Str == environment.ResourceRegistry {
			continue
		}
		if section.Kind != value.Map && !section.Absent() {
			l.conceal(key)
			l.conceal(section)
		}
		for name, item := range section.Entries() {
			if isHidden, declared := hidden[name.Str]; isHidden || !declared {
				l.conceal(name)
				l.conceal(item)
			}
		}
	}
}

func (l *log) findings() Findings {
	var findings Findings
	for _, f := range l.faults {
		severity := Error
		if f.Mild {
			severity = Warning
		}
		findings = append(findings, Finding{
			Severity: severity, File: f.Pos.File.Name, Line: int(f.Pos.Line), Column: int(f.Pos.Column),
			Rule: string(f.Kind), Message: f.Message, Source: l.text(f.Pos.File).source(f.Pos.Line),
		})
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	})
	return findings
}

// text is a file seen as lines.
type text struct {
	file      *value.File
	lines     []string
	secret    map[int32]bool
	allSecret bool
	// disabled holds the rules that comments turn off, by line. Line 0 is the whole file.
	disabled map[ruleAt]bool
}

type ruleAt struct {
	rule string
	line int32
}

func (t *text) split() []string {
	if t.lines == nil {
		t.lines = strings.Split(strings.TrimPrefix(t.file.Text, "\ufeff"), "\n")
	}
	return t.lines
}

func (t *text) source(line int32) string {
	if line < 1 || int(line) > len(t.split()) || t.allSecret || t.secret[line] || len(t.lines[line-1]) > maxSourceLine {
		return ""
	}
	return strings.ToValidUTF8(strings.TrimRight(t.lines[line-1], "\r"), "\ufffd")
}

func (t *text) disables(rule string, line int32) bool {
	if t.disabled == nil {
		t.readComments()
	}
	return t.disabled[ruleAt{rule, 0}] || t.disabled[ruleAt{rule, line}]
}

var directive = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`#\s*stoker:\s*disable(-file)?\s*=(.*)`)
})

// readComments finds "# stoker: disable=RULE,..." after a line or among the comments above it,
// and "# stoker: disable-file=RULE,...".
func (t *text) readComments() {
	t.disabled = map[ruleAt]bool{}
	disable := func(rules []string, line int32) {
		for _, rule := range rules {
			t.disabled[ruleAt{rule, line}] = true
		}
	}
	var number int32
	var pending []string
	for line := range strings.Lines(strings.ToLower(strings.TrimPrefix(t.file.Text, "\ufeff"))) {
		number++
		if strings.Contains(line, "stoker:") {
			if match := directive().FindStringSubmatch(line); match != nil {
				names := strings.Fields(strings.ReplaceAll(match[2], ",", " "))
				if match[1] != "" {
					disable(names, 0)
				} else {
					pending = append(pending, names...)
				}
			}
		}
		if code := strings.TrimSpace(line); pending != nil && code != "" && code[0] != '#' {
			disable(pending, number)
			pending = nil
		}
	}
}
