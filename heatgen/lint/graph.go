package lint

import (
	"slices"

	"github.com/stoker-k8s/stoker/heatgen/internal/eval"
	"github.com/stoker-k8s/stoker/heatgen/internal/source"
)

// Node is a resource in the dependency graph of a stack.
type Node struct {
	Name string
	// Type is the type as written. That of a nested template is its path.
	Type string
	// Conditional tells that the resource's condition depends on a parameter that has no value.
	Conditional bool
	// DependsOn names, sorted, the resources that this one refers to or lists under depends_on.
	DependsOn []string
}

// Graph returns the resources of a stack on disk that are not disabled, in the order of the template,
// and the findings. The graph is as complete as the findings allow.
func Graph(paths Paths, opts Options) ([]Node, Findings, error) {
	c, err := open(source.OnDisk(), paths, opts)
	if err != nil {
		return nil, nil, err
	}
	c.run()
	findings := c.findings()

	p := &pass{}
	p.budget.Left = workPerPass
	var nodes []Node
	for _, r := range c.newStack(p, c.root, nil, c.env.Parameters).resources {
		node := Node{Name: r.name.Str, Conditional: r.enabled == eval.Maybe}
		if name := r.typeName(); name != nil {
			node.Type = name.Str
		}
		for _, d := range r.dependencies() {
			node.DependsOn = append(node.DependsOn, d.on.name.Str)
		}
		slices.Sort(node.DependsOn)
		node.DependsOn = slices.Compact(node.DependsOn)
		nodes = append(nodes, node)
	}
	return nodes, findings, nil
}
