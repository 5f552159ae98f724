package lint_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stoker-k8s/stoker/heatgen/lint"
)

func writeFiles(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestLoadKeepsFilesOfOneNameApart(t *testing.T) {
	const script = "outputs: {o: {value: {get_file: run.sh}}}\n"
	root := header + "# A comment.\nresources: {a: {type: lib/a.yaml}, b: {type: My::B}}\n" + script
	writeFiles(t, map[string]string{
		"stack/main.yaml":  root,
		"stack/run.sh":     "outer\r\n",
		"stack/lib/a.yaml": header + script,
		"stack/lib/run.sh": "\xff\xfe",
		"site/env.yaml":    "resource_registry: {My::B: b.yaml}\n",
		"site/b.yaml":      header,
	})
	request, findings, err := lint.Load(lint.Paths{Template: "stack/main.yaml", Environments: []string{"./site/env.yaml"}}, lint.Options{})
	if err != nil || len(findings) > 0 {
		t.Fatal(err, findings)
	}
	want := &lint.Request{
		Template: []byte(root),
		Files: map[string]string{
			"run.sh":           "outer\r\n",
			"lib/a.yaml":       `{"heat_template_version": "wallaby", "outputs": {"o": {"value": {"get_file": "lib/run.sh"}}}}`,
			"lib/run.sh":       "//4=\n",
			"../site/env.yaml": `{"resource_registry": {"My::B": "../site/b.yaml"}}`,
			"../site/b.yaml":   header,
		},
		EnvironmentFiles: []string{"../site/env.yaml"},
	}
	if diff := cmp.Diff(want, request); diff != "" {
		t.Error(diff)
	}
}

func TestLoadGivesNoRequestThatLacksAFile(t *testing.T) {
	for name, want := range map[string]string{
		"rnu.sh":                       `did you mean "run.sh"?`,
		".":                            "not a regular file",
		"https://files.invalid/run.sh": "does not download",
	} {
		writeFiles(t, map[string]string{"t.yaml": valueOf("{get_file: '" + name + "'}"), "run.sh": ""})
		request, findings, err := lint.Load(lint.Paths{Template: "t.yaml"}, lint.Options{})
		if request != nil || err != nil {
			t.Errorf("%s: got %v, %v, want neither a request nor an error", name, request, err)
		}
		wantError(t, findings, want)
	}
}

func TestLoadOfAMissingTemplateIsAnError(t *testing.T) {
	if _, _, err := lint.Load(lint.Paths{Template: filepath.Join(t.TempDir(), "none.yaml")}, lint.Options{}); err == nil {
		t.Error("no error")
	}
}
