package parse_test

import (
	"strings"
	"testing"

	"github.com/stoker-k8s/stoker/heatgen/internal/parse"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func template(text string) *parse.Document { return parse.Template(&value.File{Text: text}) }

// Each result is what Heat's client sends for the text.
var readings = map[string]string{
	"[yes, No, ON, off, y, n, ~, null]":                     `[true, false, true, false, "y", "n", null, null]`,
	"[017, 0o17, 08, 0x1F, 0b11, 1_000, -1:30]":             `[15, "0o17", "08", 31, 3, 1000, -90]`,
	"[1e3, 1.0e+3, 1., .5, -.5, 1:30.5, 1.2.3]":             `["1e3", 1000.0, 1.0, 0.5, "-.5", 90.5, "1.2.3"]`,
	"[2015-04-30, '1', !!str 1, !!int '1']":                 `["2015-04-30", "1", "1", 1]`,
	"[123456789012345678901234567890]":                      `[123456789012345678901234567890]`,
	"1: a\ntrue: b\n~: c":                                   `{"1": "a", "true": "b", "null": "c"}`,
	"a: &a {x: 1, y: 1}\nb: {y: 2, <<: [*a, {x: 3, z: 3}]}": `{"a": {"x": 1, "y": 1}, "b": {"x": 1, "z": 3, "y": 2}}`,
	"a: |\n  \tb\nc: [\"\\ud83d\\ude00\", '\\ud83d']":       `{"a": "\u0009b\n", "c": ["😀", "\\ud83d"]}`,
	"a: 1\na: 2":                                       `{"a": 2}`,
	"\ufeffa: 1\r\nb: |\r\n  x\r\n  y\r\n":             `{"a": 1, "b": "x\ny"}`,
	"\n   a: 1\nb: 2":                                  `{"a": 1, "b": 2}`,
	"%YAML 1.2\n---\na: 1\n...":                        `{"a": 1}`,
	`a: [http://h/?q=1, "a\/b", 'a\/b']`:               `{"a": ["http://h/?q=1", "a/b", "a\\/b"]}`,
	` {"a": [1e3, -0, "\u00e9\ud83d\ude00"], "b": {}}`: `{"a": [1000.0, 0, "é😀"], "b": {}}`,
}

func TestReadsAsHeatDoes(t *testing.T) {
	for text, want := range readings {
		if doc := template(text); doc.Root == nil || doc.Root.JSON() != want {
			t.Errorf("%q: got %+v and %+v, want %s", text, doc.Root, doc.Faults, want)
		}
	}
}

var refusals = []struct {
	text, want string
	line       int32
}{
	{"a: 1\n---\nb: 2", "second YAML document", 2},
	{"a: &x 1\nb: &x 2", "name is taken", 2},
	{"a: &x [*x]", "within its own anchor", 1},
	{"a: 1\nb: *hunter2", "names no anchor", 2},
	{"a: !hunter2 b", "tag", 1},
	{"a: {{ hunter2 }}", "a key cannot be a map", 1},
	{"a: =", "quote it", 1},
	{"a: {<<: 1}", "merges only maps", 1},
	{"a:\n\tb: 1", "not tabs", 2},
	{"a:\u00a01\nb: 2", "no-break space", 2},
	{"a:\n  b: 1\n  c:\n    d: 1\n   e: 2", "did not find expected key", 5},
	{"a: 1\nb: \xff", "not UTF-8", 2},
	{"{\n\"a\": 1,\n}", "bad JSON", 3},
	{"{a: 1}", "bad JSON", 1},
}

func TestRefusesWhatHeatRefuses(t *testing.T) {
	for _, c := range refusals {
		doc := template(c.text)
		if doc.Root != nil || len(doc.Faults) != 1 {
			t.Fatalf("%q: got %+v, want one fault", c.text, doc)
		}
		if f := doc.Faults[0]; !strings.Contains(f.Message, c.want) || f.Pos.Line != c.line || strings.Contains(f.Message, "hunter2") {
			t.Errorf("%q: got %q on line %d, want %q on line %d", c.text, f.Message, f.Pos.Line, c.want, c.line)
		}
	}
}

func TestColumnsCountCharacters(t *testing.T) {
	for _, text := range []string{"\n\n[\"é\", \"b\"]", "{\"a\":\n\n[\"é\", \"b\"]}"} {
		list := template(text).Root
		if list.Kind == value.Map {
			list = list.Get("a")
		}
		if pos := list.Items[1].Pos; pos.Line != 3 || pos.Column != 7 {
			t.Errorf("%q: got %d:%d, want 3:7", text, pos.Line, pos.Column)
		}
	}
}

// FuzzTemplate asserts that a text gives a tree or a fault, and that a tree survives being sent as JSON.
func FuzzTemplate(f *testing.F) {
	for text := range readings {
		f.Add(text)
	}
	for _, c := range refusals {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc := template(text)
		if doc.Root == nil {
			if len(doc.Faults) != 1 || doc.Faults[0].Pos.Line < 1 {
				t.Fatalf("no tree, and the faults %+v", doc.Faults)
			}
			return
		}
		sent := doc.Root.JSON()
		if strings.Contains(sent, "NaN") || strings.Contains(sent, "Infinity") {
			return // Python's JSON has these, and the standard's has not
		}
		if again := parse.JSON(sent, value.Pos{}); again == nil || !value.Equal(doc.Root, again) {
			t.Fatalf("%s reads back as %+v", sent, again)
		}
	})
}
