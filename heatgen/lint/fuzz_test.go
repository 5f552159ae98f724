package lint_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stoker-k8s/stoker/heatgen/lint"
)

const fuzzSecret = "Zq9-secret"

// checkFuzzed asserts what holds for any input: no panic, a place for each finding, and no secret in one.
func checkFuzzed(t *testing.T, stack lint.Stack, secret string) {
	for _, f := range lint.Check(stack, lint.Options{}) {
		if f.File == "" || f.Line < 1 || f.Column < 1 || f.Rule == "" || strings.Contains(f.Message, "%!") && !strings.Contains(string(stack.Template.Data), "!") {
			t.Errorf("malformed finding %#v", f)
		}
		if secret != "" && strings.Contains(f.Message+f.Source, secret) {
			t.Errorf("the secret is in %#v", f)
		}
	}
}

func FuzzCheck(f *testing.F) {
	seeds, _ := filepath.Glob("testdata/*/*.yaml")
	for _, name := range seeds {
		data, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data, []byte("resource_registry: {My::*: OS::*, My::Nested: nested.yaml}\nparameter_defaults: {size: 1}"))
	}
	f.Fuzz(func(t *testing.T, template, environment []byte) {
		checkFuzzed(t, lint.Stack{
			Template:     lint.File{Data: template},
			Environments: []lint.File{{Data: environment}},
			Files:        map[string][]byte{"nested.yaml": template},
		}, "")
	})
}

func FuzzEvaluate(f *testing.F) {
	for _, c := range functionCases {
		f.Add(c.call)
		f.Add(strings.NewReplacer("get_param: text", "get_param: secret", " a,", " {get_param: secret},", " a]", " {get_param: secret}]").Replace(c.call))
	}
	f.Fuzz(func(t *testing.T, expression string) {
		if strings.Contains(expression, fuzzSecret) || strings.Contains(expression, "\n") {
			return // it could declare the parameter again, and not hidden
		}
		stack := stackOf(functionTemplate("wallaby", expression))
		stack.Parameters = map[string]any{"secret": fuzzSecret}
		checkFuzzed(t, stack, fuzzSecret)
	})
}
