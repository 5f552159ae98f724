package label

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stoker-k8s/stoker/internal/golden"
)

// TestReferencePage keeps the tables of docs/labels.md in step with the declarations.
func TestReferencePage(t *testing.T) {
	const path, marker = "../../../docs/labels.md", "<!-- The rest is generated: UPDATE_GOLDEN=1 go test ./templates/spec/label -->\n"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	intro, _, _ := strings.Cut(string(data), marker)
	var page strings.Builder
	page.WriteString(intro + marker + "\n## Supported labels\n\n| Label | Type | Default | Meaning | Example |\n|---|---|---|---|---|\n")
	for _, info := range All() {
		if info.Status == Supported {
			page.WriteString(supportedRow(info))
		}
	}
	page.WriteString("\n## Labels without effect yet\n\n| Labels | What they set with other drivers |\n|---|---|\n")
	page.WriteString(foreignRows(ignoredLabels))
	page.WriteString("\n## Obsolete labels\n\n| Labels | Instead |\n|---|---|\n")
	page.WriteString(foreignRows(obsoleteLabels))
	golden.Compare(t, path, page.String())
}

func supportedRow(info Info) string {
	meaning, fallback := info.Doc, info.Default
	if len(info.Aliases) > 0 {
		meaning += " Also written " + code(info.Aliases...) + "."
	}
	if info.Mutable {
		meaning += " **Can be updated.**"
	}
	if fallback != "" && fallback == info.defaultValue {
		fallback = code(fallback)
	}
	kind := strings.ReplaceAll(info.Type, "|", ", ")
	return row(code(info.Name), kind, fallback, meaning, code(info.Example))
}

func foreignRows(groups []foreignGroup) string {
	var rows strings.Builder
	for _, group := range groups {
		rows.WriteString(row(code(strings.Fields(group.names)...), group.doc))
	}
	return rows.String()
}

func row(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	return fmt.Sprintf("| %s |\n", strings.Join(cells, " | "))
}

func code(words ...string) string { return "`" + strings.Join(words, "`, `") + "`" }
