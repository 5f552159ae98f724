package lint_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stoker-k8s/stoker/heatgen/lint"
)

const header = "heat_template_version: wallaby\n"

func stackOf(template string) lint.Stack {
	return lint.Stack{Template: lint.File{Name: "t.yaml", Data: []byte(template)}}
}

func valueOf(expression string) string {
	return header + "resources:\n  v: {type: OS::Heat::Value, properties: {value: " + expression + "}}\n"
}

// numbered writes a format n times, with the numbers i and i+1.
func numbered(n int, format string) string {
	var out strings.Builder
	for i := range n {
		out.WriteString(strings.ReplaceAll(strings.ReplaceAll(format, "<i>", fmt.Sprint(i)), "<next>", fmt.Sprint(i+1)))
	}
	return out.String()
}

type hostileCase struct {
	name  string
	stack lint.Stack
	// want is part of the message of the refusal.
	want string
}

func hostileCases() []hostileCase {
	hundred := "[" + numbered(100, "x<i>, ") + "]"
	doubling := strings.Repeat("{str_replace: {params: {a: aaaaaaaaaaaaaaaa}, template: ", 20) + "a" + strings.Repeat("}}", 20)

	selfIncluding := stackOf(header + "resources: {r: {type: self.yaml}}")
	selfIncluding.Files = map[string][]byte{"self.yaml": selfIncluding.Template.Data}

	fanOut := stackOf(header + "resources:\n" + numbered(200, "  r<i>: {type: level0.yaml}\n"))
	fanOut.Files = map[string][]byte{"level4.yaml": []byte(header)}
	for level := range 4 {
		resources := numbered(200, fmt.Sprintf("  r<i>: {type: level%d.yaml}\n", level+1))
		fanOut.Files[fmt.Sprintf("level%d.yaml", level)] = []byte(header + "resources:\n" + resources)
	}

	largeFile := stackOf(valueOf("{get_file: large}"))
	largeFile.Files = map[string][]byte{"large": make([]byte, 2<<20)}

	return []hostileCase{
		{"alias bomb", stackOf(header + "a0: &a0 [x]\n" + numbered(40, "a<next>: &a<next> [*a<i>, *a<i>, *a<i>, *a<i>]\n")), "aliases written out"},
		{"merge bomb", stackOf(header + "a: &a {" + numbered(9000, "k<i>: v, ") + "}\nb:\n" + strings.Repeat("- <<: *a\n", 9000)), "merges more than"},
		{"endless lists", stackOf(header + "a: " + strings.Repeat("[", 100_000)), "nested more than"},
		{"endless JSON", stackOf(strings.Repeat(`{"a":`, 50_000)), "nested more than"},
		{"deep lists", stackOf(valueOf(strings.Repeat("[", 5000) + strings.Repeat("]", 5000))), "nested more than"},
		{"self include", selfIncluding, "includes itself"},
		{"nested fan-out", fanOut, "more than stoker will evaluate"},
		{"huge repeat", stackOf(valueOf("{repeat: {template: a, for_each: {" + numbered(6, "k<i>: "+hundred+", ") + "}}}")), "evaluates to more than"},
		{
			"many repeats",
			stackOf(header + "outputs:\n  o: &o {value: {repeat: {template: [a, b], for_each: {a: &l " + hundred + ", b: *l}}}}\n" + numbered(500, "  o<i>: *o\n")),
			"more than stoker will evaluate",
		},
		{"doubling string", stackOf(valueOf(doubling)), "evaluates to more than"},
		{
			"huge count",
			stackOf(header + "resources: {g: {type: OS::Heat::ResourceGroup, properties: {count: 99999999999999999999, resource_def: {type: OS::Heat::None}}}}"),
			"a group has at most",
		},
		{"large template", stackOf(header + strings.Repeat("# padding\n", 200_000)), "larger than 1048576 bytes"},
		{"large file", largeFile, "larger than 1048576 bytes"},
		{"dense template", stackOf(header + "a: [" + strings.Repeat("a: ,", 250_000) + "]"), "separators"},
		{"countless faults", stackOf(header + "resources:\n" + numbered(20_000, " r<i>: {type: a<i>, depends_on: q<i>}\n")), "more than stoker will evaluate"},
		{"chain of conditions", stackOf(header + "conditions:\n" + numbered(5000, "  c<i>: {not: c<next>}\n") + "  c5000: true\n"), "in a row"},
		{
			"slow pattern",
			stackOf(header + "parameters:\n" + numbered(50, "  p<i>: {type: string, default: "+strings.Repeat("a", 60)+"!, constraints: [{allowed_pattern: '(a|a?a)+(?=b)'}]}\n")),
			"takes too long",
		},
	}
}

func (c hostileCase) check(t testing.TB) {
	findings := lint.Check(c.stack, lint.Options{})
	refusal := func(f lint.Finding) bool {
		return f.Severity == lint.Error && f.Rule == "limit" && strings.Contains(f.Message, c.want)
	}
	if !slices.ContainsFunc(findings, refusal) {
		t.Fatalf("want a refusal that says %q, got:\n%.2000s", c.want, text(findings))
	}
}

func TestHostileInputIsRefused(t *testing.T) {
	for _, c := range hostileCases() {
		t.Run(c.name, func(t *testing.T) { c.check(t) })
	}
}

// BenchmarkHostileInput fails if a refusal takes a second, or allocates 200 MB. The peak is less than that sum.
func BenchmarkHostileInput(b *testing.B) {
	for _, c := range hostileCases() {
		b.Run(c.name, func(b *testing.B) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			for b.Loop() {
				c.check(b)
			}
			runtime.ReadMemStats(&after)
			took, megabytes := b.Elapsed()/time.Duration(b.N), float64(after.TotalAlloc-before.TotalAlloc)/float64(b.N)/1e6
			if took > time.Second || megabytes > 200 {
				b.Errorf("took %v and %.0f MB, want under 1s and 200 MB", took, megabytes)
			}
		})
	}
}
