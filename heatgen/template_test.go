package heatgen_test

import (
	"math"
	"strings"
	"testing"

	. "github.com/stoker-k8s/stoker/heatgen" //nolint:revive // A template of every function reads better without the prefix.
	"github.com/stoker-k8s/stoker/heatgen/resource/heat"
	"github.com/stoker-k8s/stoker/heatgen/resource/neutron"
	"github.com/stoker-k8s/stoker/internal/golden"
)

func TestEveryPartOfTheLanguage(t *testing.T) {
	template := New(Wallaby, "Two lines\nof description.\n")
	name := template.AddParameter("name", Parameter{
		Label: "Name", Description: "A name.", Default: Str("web"), Immutable: true, Tags: []string{"basic"},
		Constraints: []Constraint{Length(Int(1), nil), AllowedPattern("[a-z]+").Describe("Lower case only.")},
	})
	count := template.AddParameter("count", Parameter{Type: NumberType, Default: Int(3), Constraints: []Constraint{
		Range(Float(0.5), Int(9)), Modulo(2, 1), AllowedValues(Int(1), Int(3)),
	}})
	debug := template.AddParameter("debug", Parameter{Type: BooleanType, Default: Bool(false)})
	zones := template.AddParameter("zones", Parameter{Type: ListType, Default: Strs("a", "b")})
	settings := template.AddParameter("settings", Parameter{Type: JSONType, Default: Dict{"size": Int(1)}})
	password := template.AddParameter("password", Parameter{Hidden: true, Default: Str("")})
	template.AddParameterGroup("Basics", "What everyone sets.", name, count)

	single := template.AddCondition("single", Equals(count, Int(1)))
	either := template.AddCondition("either", Or(single, IsTrue(debug), And(Not(single), Contains(Str("a"), zones), Bool(true))))

	first := Add(template, "first", heat.Value{Value: password}, Metadata(Dict{"note": Str("kept")}), OnDelete(Retain))
	Add(template, "second", heat.Value{Value: Seq{name, OnlyIf(either, count)}}, DependsOn(first), When(either))
	network := Add(template, "network", neutron.Network{}, External(Str("3f1c")))

	for _, output := range []struct {
		name  string
		value Value
	}{
		{"pseudo", Seq{StackName, StackID, ProjectID}},
		{"param", settings.At(Str("size"))},
		{"resource", Seq{network, GetResource("network")}},
		{"attr", Seq{network.Attr("subnets", Int(0)), network.Attr("")}},
		{"file", GetFile("notes.txt")},
		{"if", If(single, Str("one"), Str("many"))},
		{"replace", StrReplace(Str("hello NAME"), Dict{"NAME": name})},
		{"replace_strict", StrReplaceStrict(Str("hello NAME"), Dict{"NAME": name})},
		{"replace_vstrict", StrReplaceVeryStrict(Str("hello NAME"), Dict{"NAME": name})},
		{"split", Seq{StrSplit(",", Str("a,b")), StrSplitAt(",", Str("a,b"), Int(1))}},
		{"join", ListJoin("-", zones, Strs("c"))},
		{"concat", Seq{ListConcat(zones, zones), ListConcatUnique(zones, zones)}},
		{"filter", Filter(Strs("a"), zones)},
		{"repeat", Repeat(Dict{"<zone>": zones}, Dict{"zone": Str("<zone>")})},
		{"repeat_zipped", RepeatZipped(Dict{"<a>": zones, "<b>": Strs("1", "2")}, Str("<a>=<b>"))},
		{"merge", MapMerge(settings, Dict{"more": Bool(true)})},
		{"map_replace", MapReplace(settings, Dict{"size": Str("count")}, nil)},
		{"digest", Digest("sha256", name)},
		{"url", MakeURL(URL{Scheme: Str("https"), Host: name, Port: Int(6443), Path: Str("/a b"), Query: Dict{"q": Str("1")}})},
		{"yaql", YAQL("$.data.len()", zones)},
		{"contains", Contains(Str("a"), zones)},
	} {
		template.AddOutput(output.name, Output{Value: output.value})
	}
	template.AddOutput("conditional", Output{Description: "Null for one.", Condition: Not(single), Value: count})

	if err := template.Check(nil, map[string][]byte{"notes.txt": []byte("text")}); err != nil {
		t.Error(err)
	}
	text, err := template.YAML()
	if err != nil {
		t.Fatal(err)
	}
	golden.Compare(t, "testdata/language.yaml", string(text))
}

type badField struct {
	Size int `hot:"size"`
}

func (badField) ResourceType() string { return "OS::Cinder::Volume" }

func TestMistakes(t *testing.T) {
	output := func(v Value) func(*Template) {
		return func(t *Template) { t.AddOutput("o", Output{Value: v}) }
	}
	twice := func(add func(*Template)) func(*Template) {
		return func(t *Template) { add(t); add(t) }
	}
	foreign := Add(New(Queens, ""), "elsewhere", neutron.Network{})
	for _, test := range []struct {
		name  string
		build func(*Template)
		want  string
	}{
		{"parameter twice", twice(func(t *Template) { t.AddParameter("p", Parameter{}) }), `parameter "p" is added twice`},
		{"condition twice", twice(func(t *Template) { t.AddCondition("c", Bool(true)) }), `condition "c" is added twice`},
		{"resource twice", twice(func(t *Template) { Add(t, "r", neutron.Network{}) }), `resource "r" is added twice`},
		{"output twice", twice(output(Int(1))), `output "o" is added twice`},
		{"no name", func(t *Template) { Add(t, "", neutron.Network{}) }, "resource with an empty name"},
		{"data that looks like a call", output(Dict{"get_file": Str("/etc/hosts")}), `outputs: o: value: a map whose only key is "get_file"`},
		{"comment that would end", func(t *Template) { t.AddParameter("p", Parameter{Comment: "a\rb: c"}) }, "p: the comment is not one line"},
		{"bytes", output(Str("\xff")), "not valid UTF-8"},
		{"infinity", output(Float(math.Inf(1))), "+Inf cannot be stored"},
		{"field of a plain type", func(t *Template) { Add(t, "r", badField{}) }, "size: a property of Go type int"},
		{"reference into another template", output(foreign), "elsewhere"},
		{"unknown parameter", output(GetParam("missing")), "missing"},
		{"unknown condition", func(t *Template) { Add(t, "r", neutron.Network{}, When(ConditionName("absent"))) }, "absent"},
		{"cycle of resources", func(t *Template) {
			Add(t, "hen", heat.Value{Value: Add(t, "egg", heat.Value{Value: GetResource("hen")})})
		}, "egg"},
		{"cycle of conditions", func(t *Template) {
			Add(t, "r", neutron.Network{}, When(t.AddCondition("liar", Not(ConditionName("liar")))))
		}, "liar"},
		{"missing property", func(t *Template) { Add(t, "r", neutron.Subnet{}) }, "network"},
	} {
		t.Run(test.name, func(t *testing.T) {
			template := New(Queens, "")
			test.build(template)
			if err := template.Check(nil, nil); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want an error with %q", err, test.want)
			}
		})
	}
}
