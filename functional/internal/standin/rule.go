package standin

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
)

// Rule changes the answer of some nodes.
type Rule struct {
	// Nodes is a pattern for node names, such as "web-master-*".
	Nodes string `json:"nodes"`
	// Silent nodes do nothing until the rule is removed.
	Silent bool `json:"silent,omitempty"`
	// Step is the step that fails, and Log its last lines.
	Step string `json:"step,omitempty"`
	Log  string `json:"log,omitempty"`
}

// Add puts the rule in force, until remove is called.
func (r Rule) Add(name string) (remove func(), err error) {
	data, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	file := lab.Path("standin", "rules", name+".json")
	return func() { _ = os.Remove(file) }, renameio.WriteFile(file, data, 0o600)
}

// ruleFor returns the first rule that matches the node, or the zero Rule.
func ruleFor(node string) Rule {
	files, _ := filepath.Glob(lab.Path("standin", "rules", "*.json"))
	for _, file := range files {
		var rule Rule
		if data, err := os.ReadFile(file); err != nil || json.Unmarshal(data, &rule) != nil {
			continue
		}
		if match, _ := path.Match(rule.Nodes, node); match {
			return rule
		}
	}
	return Rule{}
}
