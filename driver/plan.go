package driver

import (
	"slices"

	"github.com/stoker-k8s/stoker/templates/spec"
)

const deleteOperation = "delete"

// Plan says what an operation does. A server that it does not name stays as it is.
type Plan struct {
	Operation string `json:"operation"`
	Cluster   string `json:"cluster"`
	// Settings change in place.
	Settings []spec.Difference `json:"settings"`
	// AllowedCIDRs are the ranges that the API admits afterwards: empty for all, and nil if the operation leaves them alone.
	AllowedCIDRs  []string `json:"allowed_cidrs"`
	AddServers    []string `json:"add_servers"`
	DeleteServers []string `json:"delete_servers"`
}

// emptyPlan has lists that JSON shows as [], never as null.
func emptyPlan(operation, cluster string) Plan {
	return Plan{Operation: operation, Cluster: cluster, Settings: []spec.Difference{}, AddServers: []string{}, DeleteServers: []string{}}
}

// planChange plans the way from old, which is nil for a create, to next.
func planChange(old, next *spec.Cluster) Plan {
	plan := emptyPlan(string(next.Operation.Kind), next.Name)
	plan.AddServers = append(plan.AddServers, bootingNodes(next)...)
	if old == nil || !slices.Equal(old.AllowedCIDRs(), next.AllowedCIDRs()) {
		plan.AllowedCIDRs = AllowedCIDRs(next)
	}
	if old != nil {
		kept := allNodes(next)
		plan.Settings = append(plan.Settings, spec.Diff(old, next)...)
		plan.DeleteServers = append(plan.DeleteServers, slices.DeleteFunc(allNodes(old), func(name string) bool {
			return slices.Contains(kept, name)
		})...)
	}
	return plan
}

// AllowedCIDRs lists the ranges that a cluster's API admits. An empty list admits all.
func AllowedCIDRs(c *spec.Cluster) []string {
	ranges := []string{}
	for _, prefix := range c.AllowedCIDRs() {
		ranges = append(ranges, prefix.String())
	}
	return ranges
}

func planDelete(c *spec.Cluster) Plan {
	plan := emptyPlan(deleteOperation, c.Name)
	plan.DeleteServers = append(plan.DeleteServers, allNodes(c)...)
	return plan
}

func allNodes(c *spec.Cluster) []string { return nodeNames(c, func(spec.Node) bool { return true }) }

func bootingNodes(c *spec.Cluster) []string { return nodeNames(c, c.Booting) }

func nodeNames(c *spec.Cluster, keep func(spec.Node) bool) []string {
	var names []string
	for i := range c.NodeGroups {
		for _, node := range c.NodeGroups[i].Nodes {
			if keep(node) {
				names = append(names, c.NodeName(&c.NodeGroups[i], node))
			}
		}
	}
	return names
}
