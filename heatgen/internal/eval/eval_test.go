package eval_test

import (
	"testing"

	"github.com/stoker-k8s/stoker/heatgen/internal/eval"
	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/parse"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func read(text string) *value.Node { return parse.YAML(&value.File{Text: text}).Root }

func evaluator(t *testing.T) *eval.Evaluator {
	return eval.New(eval.Scope{
		Version: eval.Wallaby,
		Parameters: map[string]eval.Binding{
			"data":   {Value: read(`{list: [x, y], n: 1.5}`)},
			"unset":  {Value: value.NewUnknown(value.String, value.Pos{})},
			"secret": {Value: read(`"a,b"`).Hide()},
		},
		Conditions: read(`{t: true, f: {not: t}, open: {equals: [{get_param: unset}, a]}}`),
		Budget:     &fault.Budget{Left: 1 << 20},
		Report:     func(f fault.Fault) { t.Error(f.Message) },
	})
}

func TestResults(t *testing.T) {
	const unknown = "unknown"
	for call, want := range map[string]string{
		`{get_param: [data, list, -1]}`:                                                    `"y"`,
		`{get_param: [data, list, "0"]}`:                                                   `"x"`,
		`{get_param: [data, missing, 0]}`:                                                  `""`,
		`{list_join: ["-", [a, null], [{b: 1, a: 2}]]}`:                                    `"a--{\"a\": 2, \"b\": 1}"`,
		`{str_replace: {template: $a $ab, params: {$a: $ab, $ab: yes}}}`:                   `"$ab True"`,
		`{str_replace: {template: n, params: {n: {get_param: [data, n]}}}}`:                `"1.5"`,
		`{str_replace: {template: n, params: {n: {get_param: unset}}}}`:                    unknown,
		`{str_split: [",", "a,,b"]}`:                                                       `["a", "", "b"]`,
		`{map_merge: [{a: 1, b: 2}, null, {a: 3}]}`:                                        `{"a": 3, "b": 2}`,
		`{map_replace: [{a: x, b: y}, {keys: {a: c}, values: {y: z}}]}`:                    `{"c": "x", "b": "z"}`,
		`{filter: [[1], [true, 1.0, 2, 2]]}`:                                               `[2, 2]`,
		`{list_concat_unique: [[a, b], null, [b, c]]}`:                                     `["a", "b", "c"]`,
		`{contains: [b, [a, b]]}`:                                                          `true`,
		`{repeat: {for_each: {X: [a, b], Y: [c, d]}, template: XY}}`:                       `["ac", "ad", "bc", "bd"]`,
		`{repeat: {for_each: {X: [a], Y: null}, template: XY}}`:                            `[]`,
		`{repeat: {for_each: {X: [a, b], Y: [c, d]}, template: {X: Y}, permutations: no}}`: `[{"a": "c"}, {"b": "d"}]`,
		`[{if: [f, a]}, {k: {if: [f, a]}}, {if: [t, b, c]}]`:                               `[{}, "b"]`,
		`{if: [open, a, b]}`:                                                               unknown,
		`{if: [{and: [open, f]}, a, b]}`:                                                   `"b"`,
		`{if: [{or: [open, t]}, a, b]}`:                                                    `"a"`,
		`{equals: [a, a]}`:                                                                 `{"equals": ["a", "a"]}`,
	} {
		got := unknown
		if result := evaluator(t).Eval(read(call)); result.Known() {
			got = result.JSON()
		}
		if got != want {
			t.Errorf("%s = %s, want %s", call, got, want)
		}
	}
}

func TestWhatIsMadeFromASecretIsSecret(t *testing.T) {
	for call, want := range map[string]bool{
		`{str_split: [",", {get_param: secret}, 0]}`:           true,
		`{list_join: ["", [x, {get_param: secret}]]}`:          true,
		`{if: [{equals: [{get_param: secret}, x]}, a, b]}`:     false,
		`{list_join: ["", [x, {get_param: [data, list, 0]}]]}`: false,
	} {
		if got := evaluator(t).Eval(read(call)).Secret; got != want {
			t.Errorf("%s: secret is %v, want %v", call, got, want)
		}
	}
}
