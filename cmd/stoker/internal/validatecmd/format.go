package validatecmd

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/heatgen/lint"
)

type writer func(w io.Writer, findings lint.Findings) error

// WriteText prints each finding above its source line.
func WriteText(w io.Writer, findings lint.Findings) error {
	out := bufio.NewWriter(w)
	for _, f := range findings {
		fmt.Fprintln(out, strings.ReplaceAll(console.Clean(f.String()), "\n", `\n`))
		if f.Source != "" {
			fmt.Fprintf(out, "%5d | %s\n%5s | %*s\n", f.Line, console.Clean(f.Source), "", f.Column, "^")
		}
	}
	return out.Flush()
}

func writeJSON(w io.Writer, findings lint.Findings) error {
	return encode(w, struct {
		Valid    bool          `json:"valid"`
		Findings lint.Findings `json:"findings"`
	}{findings.Valid(), findings})
}

// writeSARIF writes SARIF 2.1.0, which code scanning services read.
func writeSARIF(w io.Writer, findings lint.Findings) error {
	type object = map[string]any
	rules, results := []object{}, []object{}
	for _, rule := range lint.Rules() {
		rules = append(rules, object{"id": rule.Name, "shortDescription": object{"text": rule.Doc}})
	}
	for _, f := range findings {
		location := url.URL{Path: filepath.ToSlash(f.File)}
		if filepath.IsAbs(f.File) {
			location.Scheme = "file"
		}
		results = append(results, object{
			"ruleId":  f.Rule,
			"level":   f.Severity,
			"message": object{"text": f.Message},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": location.String()},
				"region":           object{"startLine": f.Line, "startColumn": f.Column},
			}}},
		})
	}
	return encode(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "stoker", "rules": rules}},
			"columnKind": "unicodeCodePoints",
			"results":    results,
		}},
	})
}

func encode(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}
