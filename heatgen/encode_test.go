package heatgen

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/stoker-k8s/stoker/heatgen/internal/parse"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line can still choose another.
	_ = flag.Set("rapid.checks", "500")
	os.Exit(m.Run())
}

// trapTexts are what YAML 1.1 would retype or take for syntax.
var trapTexts = []string{
	"", " ", "y", "N", "yes", "No", "ON", "off", "True", "FALSE", "null", "Null", "~", "=", "<<", "---", "...",
	"0", "007", "0o7", "0x1F", "0b11", "1_000", "1:30", "1e3", "1.5", ".5", "+1", "-1", ".inf", ".NaN", "2024-01-02", "2024-01-02 03:04:05",
	"a: b", "a:", "a #b", "a,b", "a?", "- a", "? a", "*a", "&a", "!a", "!!int", "%a", "@a", "`a", "|", ">", "[a]", "{a}", "'", `"`, `\`,
	"\n", "\n\n", "\r\n", "\t", "\x00", "\x7f", "\u0085", "\u00a0", "\u2028", "\ufeff", "é", "😀", "line\n", "  x", "word", strings.Repeat("long ", 40),
}

func anyText() *rapid.Generator[string] {
	pieces := rapid.SliceOfN(rapid.SampledFrom(trapTexts), 1, 4)
	return rapid.OneOf(rapid.String(), rapid.Map(pieces, func(p []string) string { return strings.Join(p, "") }))
}

// drawValue returns a Value, and what a reader must find in its place.
func drawValue(t *rapid.T, depth int) (Value, any) {
	kinds := 5
	if depth > 0 {
		kinds = 8
	}
	switch rapid.IntRange(0, kinds-1).Draw(t, "kind") {
	case 0, 1:
		s := anyText().Draw(t, "text")
		return Str(s), s
	case 2:
		i := rapid.Int32().Draw(t, "int")
		return Int(i), int(i)
	case 3:
		f := rapid.Float64().Draw(t, "float")
		return Float(f), f
	case 4:
		b := rapid.Bool().Draw(t, "bool")
		return Bool(b), b
	case 5:
		list, want := Seq{nil}, []any{nil}
		for range rapid.IntRange(0, 3).Draw(t, "items") {
			v, w := drawValue(t, depth-1)
			list, want = append(list, v), append(want, w)
		}
		return list, want
	case 6:
		v, w := drawValue(t, depth-1)
		return ListConcat(Seq{v}), map[string]any{"list_concat": []any{[]any{w}}}
	default:
		dict, want := Dict{}, map[string]any{}
		for range rapid.IntRange(0, 3).Draw(t, "entries") {
			if key := anyText().Draw(t, "key"); !isFunctionName(key) {
				dict[key], want[key] = drawValue(t, depth-1)
			}
		}
		return dict, want
	}
}

func plain(n *value.Node) any {
	switch n.Kind {
	case value.String:
		return n.Str
	case value.Int:
		return int(n.Num)
	case value.Float:
		return n.Num
	case value.Bool:
		return n.Num == 1
	case value.List:
		list := []any{}
		for _, item := range n.Items {
			list = append(list, plain(item))
		}
		return list
	case value.Map:
		m := map[string]any{}
		for key, item := range n.Entries() {
			m[key.Str] = plain(item)
		}
		return m
	default:
		return nil
	}
}

func TestYAML11ReadsBackWhatWasBuilt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		template, want := New(Queens, ""), map[string]any{}
		for _, name := range rapid.SliceOfNDistinct(anyText(), 1, 3, rapid.ID).Draw(t, "names") {
			v, w := drawValue(t, 3)
			Add(template, name+"x", Generic{Type: "OS::Heat::Value", Properties: Dict{"value": v}})
			want[name+"x"] = map[string]any{"type": "OS::Heat::Value", "properties": map[string]any{"value": w}}
		}
		text, err := template.YAML()
		if err != nil {
			t.Fatal(err)
		}
		document := parse.Template(&value.File{Name: "t.yaml", Text: string(text)})
		if len(document.Faults) > 0 {
			t.Fatalf("%v in\n%s", document.Faults, text)
		}
		if diff := cmp.Diff(want, plain(document.Root.Get("resources"))); diff != "" {
			t.Fatalf("-built +read:\n%s\n%s", diff, text)
		}
	})
}
