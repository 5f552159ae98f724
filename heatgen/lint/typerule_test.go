package lint_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stoker-k8s/stoker/heatgen/internal/typerule"
	"github.com/stoker-k8s/stoker/heatgen/lint"
	"github.com/stoker-k8s/stoker/heatgen/schema"
	"github.com/stoker-k8s/stoker/internal/golden"
)

// TestTypeRules reads lines of a type, properties that Heat takes, and further ones that make it refuse them.
// The further ones are added to the first, unless they follow the word "only".
func TestTypeRules(t *testing.T) {
	table, err := os.ReadFile("testdata/types.txt")
	if err != nil {
		t.Fatal(err)
	}
	check := func(typeName, properties string) lint.Findings {
		return lint.Check(stackOf(header+`resources:
  launch: {type: "AWS::AutoScaling::LaunchConfiguration", properties: {ImageId: i, InstanceType: t}}
  raw: {type: "OS::Nova::Server", properties: {image: i, flavor: f}}
  r: {type: "`+typeName+`", properties: {`+properties+"}}"), lint.Options{Disable: []string{"duplicate-key", "deprecated"}})
	}
	var messages strings.Builder
	covered := map[string]bool{}
	for line := range strings.Lines(string(table)) {
		columns := strings.Split(strings.TrimSpace(line), " | ")
		typeName, good := columns[0], columns[1]
		covered[typeName] = true
		if findings := check(typeName, good); len(findings) > 0 {
			t.Errorf("%s {%s}:\n%s", typeName, good, text(findings))
		}
		for _, bad := range columns[2:] {
			properties, alone := strings.CutPrefix(bad, "only ")
			if !alone {
				properties = good + ", " + bad
			}
			findings := check(typeName, properties)
			if findings.Valid() || findings[0].Rule != "type-rule" {
				t.Errorf("%s {%s}: want an error of type-rule, got:\n%s", typeName, bad, text(findings))
				continue
			}
			fmt.Fprintln(&messages, findings[0].Message)
		}
	}
	golden.Compare(t, "testdata/types.out", messages.String())
	for _, typeName := range typerule.Types() {
		if _, exists := schema.Builtin().Describe(typeName); !exists || !covered[typeName] {
			t.Errorf("%s has a rule, but no schema or no test", typeName)
		}
	}
}
