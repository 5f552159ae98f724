package lint_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stoker-k8s/stoker/heatgen/lint"
)

// functionTemplate has a resource whose value is an expression.
func functionTemplate(version, expression string) string {
	conditions := "conditions: {always: true, never: {not: always}}\n"
	if strings.HasPrefix(version, "20") {
		conditions = ""
	}
	return "heat_template_version: " + version + "\n" + conditions + `
parameters:
  text: {type: string, default: "a,b"}
  data: {type: json, default: {list: [x, y]}}
  unset: {type: string}
  secret: {type: string, hidden: true}
resources:
  net: {type: OS::Neutron::Net}
  v:
    type: OS::Heat::Value
    properties:
      value: ` + expression + "\n"
}

// Each verdict is that of Heat, or holds for every value of the parameter "unset". A call without a fault is accepted.
var functionCases = []struct{ version, call, fault string }{
	{call: `{get_param: [data, list, 5]}`},
	{call: `{get_param: []}`, fault: "needs a string as the name"},
	{call: `{get_param: txet}`, fault: `did you mean "text"`},
	{call: `{get_resource: [net]}`, fault: "needs the name of a resource"},
	{call: `{get_attr: [net]}`},
	{version: "2015-04-30", call: `{get_attr: [net]}`, fault: "before version 2015-10-15"},
	{call: `{get_attr: net}`, fault: "get_attr takes"},
	{call: `{get_attr: [net, subnets, [0]]}`, fault: "keys and indexes"},
	{call: `{get_file: {get_param: text}}`, fault: "written out"},
	{call: `{resource_facade: metadata}`, fault: "only in a nested template"},
	{call: `{list_join: [",", [a, null, {k: v}], [b]]}`},
	{version: "2015-04-30", call: `{list_join: [",", [a], [b]]}`, fault: "before version"},
	{call: `{list_join: [",", {get_param: unset}]}`, fault: "needs a list"},
	{call: `{str_replace: {template: a}}`, fault: `needs the argument "params"`},
	{call: `{str_replace: {template: a, parms: {}}}`, fault: `did you mean "params"`},
	{call: `{str_replace: {template: {get_attr: [net, name]}, params: {}}}`, fault: "does not have yet"},
	{version: "2015-04-30", call: `{str_replace: {template: a, params: {a: [1]}}}`, fault: "cannot insert a list"},
	{call: `{str_replace_strict: {template: a, params: {b: c}}}`, fault: `does not find "b"`},
	{call: `{str_replace: {template: {get_param: unset}, params: {b: c}}}`},
	{call: `{str_replace_vstrict: {template: a, params: {a: ""}}}`, fault: "not empty"},
	{call: `{str_split: [",", {get_param: text}, -2]}`},
	{call: `{str_split: [",", {get_param: text}, 2]}`, fault: "no part with the index 2"},
	{call: `{str_split: ["", a]}`, fault: "not empty"},
	{call: `{digest: [sha265, a]}`, fault: "no algorithm"},
	{call: `{make_url: {host: a, port: 70000}}`, fault: "1 to 65535"},
	{call: `{make_url: {hots: a}}`, fault: "unknown key"},
	{call: `{map_merge: [{a: 1}, null, [b]]}`, fault: "needs a map"},
	{call: `{map_replace: [{a: 1, b: 2}, {keys: {a: b}}]}`, fault: "second key"},
	{call: `{filter: [a, [a]]}`, fault: "needs a list"},
	{call: `{list_concat: [[a], b]}`, fault: "needs a list"},
	{call: `{contains: [a, {k: v}]}`, fault: "needs a list"},
	{call: `{repeat: {for_each: {x: [1]}, template: x}}`, fault: "only strings"},
	{call: `{repeat: {for_each: {x: [a], y: [a, b]}, template: x, permutations: false}}`, fault: "one length"},
	{call: `{repeat: {for_each: {x: {k: v}}, template: x}}`},
	{version: "2015-04-30", call: `{repeat: {for_each: {x: {k: v}}, template: x}}`, fault: "needs a list"},
	{call: `{yaql: {expression: "$.data.select($.x).where($ > 1).len()", data: []}}`},
	{call: `{yaql: {expression: "$.data.(", data: []}}`, fault: "ends too early"},
	{call: `{yaql: {expression: "$.data.to_list()", data: []}}`, fault: `did you mean "toList"`},
	{call: `{yaql: {expression: "not($.data)", data: []}}`, fault: "put a space"},
	{call: `[{if: [always, a]}]`},
	{call: `[{if: [never, a]}]`, fault: "give it a third argument"},
	{version: "rocky", call: `{if: [never, a]}`, fault: "before version 2021-04-16"},
	{call: `{if: [never, {get_param: missing}, a]}`},
	{call: `{if: [nevr, a, b]}`, fault: `did you mean "never"`},
	{call: `{if: [{equals: [{get_resource: net}, a]}, a, b]}`, fault: "cannot be used in a condition"},
	{call: `{if: [{or: [always]}, a, b]}`, fault: "or takes"},
	{version: "newton", call: `{if: [{yaql: {expression: "true"}}, a, b]}`, fault: "cannot be used in a condition"},
	{version: "2015-04-30", call: `{"Fn::Select": [x, [a]]}`, fault: "cannot select"},
	{version: "2015-10-15", call: `{"Fn::Select": [0, [a]]}`, fault: "was removed"},
}

// wantError asserts that the only error says something, or that there is none if that is empty.
func wantError(t *testing.T, findings lint.Findings, want string) {
	t.Helper()
	got := ""
	if err := findings.Err(); err != nil {
		got = err.Error()
	}
	if (got == "") != (want == "") || !strings.Contains(got, want) || strings.Contains(got, "\n") {
		t.Errorf("want the error %q, got:\n%s", want, got)
	}
}

func TestFunctionArguments(t *testing.T) {
	for _, c := range functionCases {
		t.Run(c.call, func(t *testing.T) {
			stack := stackOf(functionTemplate(cmp.Or(c.version, "wallaby"), c.call))
			wantError(t, lint.Check(stack, lint.Options{}), c.fault)
		})
	}
}
