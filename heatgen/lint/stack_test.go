package lint_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/stoker-k8s/stoker/heatgen/lint"
	"github.com/stoker-k8s/stoker/heatgen/schema"
)

// archive reads a stack whose template comes first. Files whose names start with "env" are its environments,
// and the others are templates if they end in .yaml.
func archive(text string) lint.Stack {
	a := txtar.Parse([]byte(text))
	stack := stackOf(header + string(a.Comment))
	stack.Files = map[string][]byte{}
	for _, file := range a.Files {
		switch {
		case strings.HasPrefix(file.Name, "env"):
			stack.Environments = append(stack.Environments, lint.File{Name: file.Name, Data: file.Data})
		case strings.HasSuffix(file.Name, ".yaml"):
			stack.Files[file.Name] = append([]byte(header), file.Data...)
		default:
			stack.Files[file.Name] = file.Data
		}
	}
	return stack
}

// verdicts lists the severity and rule of each finding.
func verdicts(findings lint.Findings) string {
	var words []string
	for _, f := range findings {
		words = append(words, string(f.Severity)+" "+f.Rule)
	}
	return strings.Join(words, ", ")
}

const (
	volume    = "resources: {v: {type: OS::Cinder::Volume, properties: {size: {get_param: size}}}}\n"
	sized     = "parameters: {size: {type: number}}\n" + volume
	listed    = "parameters: {l: {type: comma_delimited_list, constraints: [length: {min: 2}]}}\noutputs: {o: {value: {get_param: l}}}\n"
	mergeList = "parameter_merge_strategies: {l: merge}\n"
)

const secretConfig = "parameters: {p: {type: string, hidden: true}}\n" +
	"resources: {c: {type: OS::Heat::CloudConfig, properties: {cloud_config: {password: {get_param: p}}}}}\n"

func yaqlValue(expression string) string {
	return "resources: {v: {type: OS::Heat::Value, properties: {value: {yaql: {expression: '" + expression + "', data: []}}}}}"
}

func group(count, member string) string {
	return "resources: {g: {type: OS::Heat::ResourceGroup, properties: {count: " + count + ", resource_def: " + member + "}}}\n"
}

// An error stands where Heat refuses the stack, and a warning or nothing where it accepts it.
var stackCases = []struct{ name, archive, want string }{
	{"a parameter without a value", sized, ""},
	{"a value from an environment", sized + "-- env --\nparameters: {size: 0}", "error property-value"},
	{"a later environment wins", sized + "-- env1 --\nparameters: {size: 0}\n-- env2 --\nparameters: {size: 1}", ""},
	{"parameters win over defaults", sized + "-- env --\nparameters: {size: 1}\nparameter_defaults: {size: 0}", ""},
	{"a later environment's stray value", sized + "-- env1 --\nparameters: {size: 1}\n-- env2 --\nparameters: {sise: 1}", "warning environment"},
	{"lists overwrite", listed + "-- env1 --\nparameters: {l: [a]}\n-- env2 --\nparameters: {l: [b]}", "error parameter-value"},
	{"lists merge", listed + "-- env1 --\n" + mergeList + "parameters: {l: [a]}\n-- env2 --\nparameters: {l: [b]}", ""},
	{"strategies conflict", listed + "-- env1 --\nparameters: {l: [a, b]}\n-- env2 --\n" + mergeList + "parameters: {l: [b]}", "error environment"},
	{"an unknown value of the wrong type", "parameters: {size: {type: comma_delimited_list}}\n" + volume, "error property-value"},
	{"a default of the wrong type that is overridden", "parameters: {size: {type: number, default: big}}\n" + volume + "-- env --\nparameters: {size: 1}", "warning late-failure"},

	{"a wildcard", "resources: {n: {type: My::Net}}\n-- env --\nresource_registry: {My::*: OS::Neutron::*}", ""},
	{"a wildcard to one type", "resources: {n: {type: OS::Nova::Server}}\n-- env --\nresource_registry: {OS::*: OS::Heat::None}", ""},
	{"a mapping for one resource", "resources: {a: {type: My::T}, b: {type: My::T}}\n-- env --\nresource_registry: {resources: {a: {My::T: OS::Heat::None}}}", "error resource-type"},
	{"mappings in a circle", "resources: {a: {type: A::A}}\n-- env --\nresource_registry: {A::A: B::B, B::B: A::A}", "error resource-type"},
	{
		"a template that wraps the type it replaces",
		"resources: {a: {type: OS::Heat::Delay}}\n-- env --\nresource_registry: {OS::Heat::Delay: n.yaml}\n-- n.yaml --\nresources: {a: {type: OS::Heat::Delay}}", "",
	},

	{"a nested template lacks a property", "resources: {n: {type: n.yaml}}\n-- n.yaml --\n" + sized, "error required-property"},
	{"parameter_defaults reach a nested template", "resources: {n: {type: n.yaml}}\n-- env --\nparameter_defaults: {size: 1}\n-- n.yaml --\n" + sized, ""},
	{"a bad value within a nested template", "resources: {n: {type: n.yaml, properties: {size: 0}}}\n-- n.yaml --\n" + sized, "warning late-failure"},
	{"a bad name within a nested template", "resources: {n: {type: n.yaml}}\n-- n.yaml --\nresources: {a: {type: OS::Neutron::Net, properties: {x: 1}}}", "error unknown-property"},
	{"numbers for a nested list", "resources: {n: {type: n.yaml, properties: {l: [a, 1]}}}\n-- n.yaml --\n" + listed, "error property-value"},
	{"no such output of a nested template", "resources: {n: {type: n.yaml}}\noutputs: {o: {value: {get_attr: [n, x]}}}\n-- n.yaml --\n", "warning late-failure"},
	{"a broken template that nothing uses", "resources: {n: {type: n.yaml, condition: false}}\n-- n.yaml --\n[", "warning other-branch"},
	{"bad parameters in a template that nothing uses", "resources: {n: {type: n.yaml, condition: false}}\n-- n.yaml --\nparameters: {p: {default: 1}}", "error parameter"},
	{"a nested template for CloudFormation", "resources: {n: {type: n.template, properties: {X: 1}}}\n-- n.template --\nHeatTemplateFormatVersion: '2012-12-12'", "warning not-checked"},
	{
		"six levels", "resources: {n: {type: 1.yaml}}\n-- 6.yaml --\n" +
			strings.TrimPrefix(numbered(6, "-- <i>.yaml --\nresources: {n: {type: <next>.yaml}}\n"), "-- 0.yaml --\nresources: {n: {type: 1.yaml}}\n"),
		"error quota",
	},

	{"a member with an unknown property", group("1", "{type: OS::Neutron::Net, properties: {x: 1}}"), "error unknown-property"},
	{"the same in an empty group", group("0", "{type: OS::Neutron::Net, properties: {x: 1}}"), "warning late-failure"},
	{"a member's index", group("2", "{type: OS::Neutron::Subnet, properties: {network: n, cidr: '10.0.%index%.0/24'}}"), ""},
	{"a member's attribute", group("1", "{type: OS::Neutron::Net}") + "outputs: {o: {value: {get_attr: [g, resource.0.nmae]}}}", "error attribute"},
	{"a chain", "resources: {c: {type: OS::Heat::ResourceChain, properties: {resources: [OS::Heat::None, OS::Nope]}}}", "error resource-type"},

	{"a fault beside a reference", "resources: {n: {type: OS::Neutron::Net}, p: {type: OS::Neutron::Port, properties: {network: n, fixed_ips: [{subnet: {get_resource: n}, ip_address: x}]}}}", "warning late-failure"},
	{"a fault in a disabled resource", "resources: {v: {type: OS::Cinder::Volume, condition: false, properties: {size: 0}}}", "warning other-branch"},
	{"a fault under an open condition", "parameters: {b: {type: boolean}}\nresources: {v: {type: OS::Nope, condition: {get_param: b}}}", "warning late-failure"},
	{"a circle in unused conditions", "conditions: {a: {not: a}}", "warning late-failure"},
	{"a reference to a disabled resource", "resources: {a: {type: OS::Heat::None, condition: false}, b: {type: OS::Heat::None, properties: {x: {get_resource: a}}}}", "error reference"},
	{"an older name beside the newer", "resources: {p: {type: OS::Neutron::Port, properties: {network: a, network_id: b}}}", "warning deprecated, error property-value"},
	{"a typed value", "resources: {v: {type: OS::Heat::Value, properties: {type: number, value: many}}}", "error property-value"},
	{"properties from a function", "resources: {n: {type: OS::Neutron::Net, properties: {map_merge: [{name: a}]}}}", "error resource"},
	{
		"a circle through a dependency that Heat adds",
		"resources: {s: {type: OS::Neutron::Subnet, depends_on: p, properties: {network: n, cidr: 10.0.0.0/8}}, p: {type: OS::Neutron::Port, properties: {network: n}}}",
		"error cycle",
	},
	{
		"a secret through a value",
		"parameters: {p: {type: string, hidden: true}}\nresources: {v: {type: OS::Heat::Value, properties: {value: {get_param: p}}}}\noutputs: {o: {value: {get_attr: [v, value]}}}",
		"warning hidden-output",
	},
	{"a secret through a configuration", secretConfig + "outputs: {o: {value: {get_attr: [c, config]}}}", "warning hidden-output"},
	{"the id of that configuration", secretConfig + "outputs: {o: {value: {get_resource: c}}}", ""},

	{"a misspelt YAQL function", yaqlValue("$.data.to_list()"), "error function"},
	{"the same where it may not be reached", yaqlValue("$.data.select($.to_list())"), "warning function"},
	{"the same in an output", "outputs: {o: {value: {yaql: {expression: lenn(), data: 1}}}}", "warning late-failure"},

	{"a comment on the line", "parameters:\n  a: {type: string} # stoker: disable=unused-parameter\n  b: {type: string}", "warning unused-parameter"},
	{"a comment above the line", "resources:\n  # stoker: disable=cycle, resource-type\n  a: {type: My::Plugin}", ""},
	{"comments above one another", "parameters:\n  # stoker: disable=unused-parameter\n  # stoker: disable=cycle\n  # Old callers set it.\n\n  a: {type: string}\n  b: {type: string}", "warning unused-parameter"},
	{"a comment as people type it", "parameters:\r\n  a: {type: string, label: 'stoker: a'} #Stoker: disable = cycle,\tUnused-Parameter\r\n", ""},
	{"a comment for the file", "# stoker: disable-file=late-failure\nconditions: {a: {not: a}}", ""},
	{"a comment on an essential rule", "# stoker: disable-file=missing-file\noutputs: {o: {value: {get_file: x}}}", "error missing-file"},
}

func TestStacks(t *testing.T) {
	for _, c := range stackCases {
		t.Run(c.name, func(t *testing.T) {
			if findings := lint.Check(archive(c.archive), lint.Options{}); verdicts(findings) != c.want {
				t.Errorf("want %q, got:\n%s", c.want, text(findings))
			}
		})
	}
}

func TestGivenParameters(t *testing.T) {
	stack := archive(sized + "-- env --\nparameters: {size: 1}")
	stack.Parameters = map[string]any{"size": 0}
	if findings := lint.Check(stack, lint.Options{RequireParameters: true}); verdicts(findings) != "warning environment" {
		t.Errorf("want a warning that the environment wins, got:\n%s", text(findings))
	}
	stack = archive(sized)
	stack.Parameters = map[string]any{"size": "big"}
	wantError(t, lint.Check(stack, lint.Options{}), `t.yaml:2:14: parameter "size" must be a number, not "big"`)
	wantError(t, lint.Check(archive(sized), lint.Options{RequireParameters: true}), "no value is given")
}

func TestTooManyResources(t *testing.T) {
	wantError(t, lint.Check(fleet(1004), lint.Options{}), "there are 1004 resources")
	wantError(t, lint.Check(fleet(1004), lint.Options{Disable: []string{"quota"}}), "")
}

func TestCloudSchemas(t *testing.T) {
	set, err := schema.FromCloud(map[string][]byte{
		"My::Plugin":        []byte(`{"properties": {"n": {"type": "integer", "constraints": [{"range": {"max": 1}}, {"custom_constraint": "my.own"}]}}}`),
		"OS::Neutron::Port": []byte(`{"properties": {"network": {"type": "string", "required": true}, "hints": {"type": "map"}}}`),
	})
	if err != nil {
		t.Fatal(err)
	}
	for definition, want := range map[string]string{
		"{type: My::Plugin, properties: {n: 1}}":                            "",
		"{type: My::Plugin, properties: {n: 2}}":                            "at most 1",
		"{type: OS::Neutron::Port, properties: {network_id: n, hints: {}}}": "",
		"{type: OS::Neutron::Port, properties: {network: n, name: p}}":      `no property "name"`,
		"{type: OS::Neutron::Net}":                                          "there is no type",
	} {
		wantError(t, lint.Check(archive("resources: {r: "+definition+"}"), lint.Options{Schemas: set}), want)
	}
}

func TestHiddenValuesStayOutOfFindings(t *testing.T) {
	const secret = "hunter2"
	const hidden = "parameters:\n  p:\n    hidden: true\n"
	const used = "    type: string\nresources: {r: {type: OS::Neutron::Subnet, properties: "
	const given = "\n-- env --\nparameters: {p: " + secret + "}"
	for _, text := range []string{
		hidden + "    type: number\n    default: " + secret,
		hidden + "    type: json" + given,
		hidden + "    type: string\n    constraints: [allowed_values: [hunter22]]" + given,
		hidden + "    type: string\n    constraints: [allowed_pattern: x]\n-- env --\nparameter_defaults:\n  p:\n    " + secret,
		hidden + "    type: string\n-- env --\nparameters: {pp: " + secret + "}",
		hidden + "    type: string\n-- env --\nparameters:\n  p: *" + secret,
		hidden + "    type: string\n-- env --\nparameters:\n  p: a\n  p: " + secret + "\nbad: 1",
		hidden + "    type: string\n    default: !" + secret,
		hidden + used + "{network: n, cidr: {list_join: [/, [{get_param: p}, '8']]}}}}" + given,
		hidden + used + "{network: n, cidr: 10.0.0.0/8, gateway_ip: {get_param: p}}}}" + given,
		hidden + "    type: json\nresources: {r: {type: OS::Neutron::Port, properties: {network: n, fixed_ips: {get_param: p}}}}\n-- env --\nparameters: {p: [{" + secret + ": 1}]}",
		hidden + "    type: string\nresources: {v: {type: OS::Heat::Value, properties: {value: {yaql: {expression: {get_param: p}, data: 1}}}}}\n-- env --\nparameters: {p: " + secret + "()}",
		hidden + "    type: string\n" + group("1", "{type: {get_param: p}}") + given,
		"resources: {n: {type: n.yaml, properties: {p: " + secret + "}}}\n-- n.yaml --\n" + hidden + "    type: number",
		group("1", "{type: n.yaml, properties: {p: "+secret+"}}") + "-- n.yaml --\n" + hidden + "    type: number",
	} {
		findings := lint.Check(archive(text), lint.Options{Disable: []string{"unused-parameter"}})
		if len(findings) == 0 || slices.ContainsFunc(findings, func(f lint.Finding) bool { return strings.Contains(f.Message+f.Source, secret) }) {
			t.Errorf("%s\nwant a finding without the secret, got %#v", text, findings)
		}
	}
}
