package spec

import (
	"fmt"
	"strings"
)

// Role is what the nodes of a group do.
type Role string

// The roles.
const (
	Master Role = "master"
	Worker Role = "worker"
)

// The groups that every cluster has, under Magnum's names.
const (
	DefaultMasterGroup = "default-master"
	DefaultWorkerGroup = "default-worker"
)

// NodeGroup is a set of like nodes.
type NodeGroup struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
	// Image and Flavor are as the user named them.
	Image  string `json:"image"`
	Flavor string `json:"flavor"`
	// ImageID, FlavorID and OSDistro are what new nodes get. Offline, the ids repeat the names.
	ImageID  string `json:"image_id"`
	FlavorID string `json:"flavor_id"`
	OSDistro string `json:"os_distro,omitempty"`
	// NextSerial only grows, so that a removed node's name is never used again.
	NextSerial int    `json:"next_serial"`
	Nodes      []Node `json:"nodes"`
}

// Node is one server. Its image and flavor are pinned, because Heat rebuilds or resizes a server when they change.
type Node struct {
	Serial int `json:"serial"`
	// Generation is that of the operation that made the node.
	Generation int    `json:"generation"`
	ImageID    string `json:"image_id"`
	FlavorID   string `json:"flavor_id"`
}

// Grow adds count nodes, made by the given generation.
func (g *NodeGroup) Grow(count, generation int) {
	for range count {
		g.Nodes = append(g.Nodes, Node{Serial: g.NextSerial, Generation: generation, ImageID: g.ImageID, FlavorID: g.FlavorID})
		g.NextSerial++
	}
}

// maxNamePrefix keeps a node's name within the 53 characters that Heat allows a server.
const maxNamePrefix = 40

// NodeName is the name of a node's server, its host name and its name in Kubernetes.
func (c *Cluster) NodeName(g *NodeGroup, n Node) string {
	prefix := strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(c.Name))
	prefix = strings.TrimRight(prefix[:min(len(prefix), maxNamePrefix)], "-")
	kind := "node"
	if g.Role == Master {
		kind = "master"
	}
	return fmt.Sprintf("%s-%s-%d", prefix, kind, n.Serial)
}
