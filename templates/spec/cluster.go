// Package spec describes a cluster: what the user asked for, and the nodes that it has.
package spec

import (
	"net/netip"
	"time"

	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// Cluster is the whole record of a cluster. It travels in the cluster's stack and holds no secret.
type Cluster struct {
	FormatVersion int    `json:"format_version"`
	UUID          string `json:"uuid"`
	Name          string `json:"name"`
	// Template is the cluster template as it was at create, before the cluster's own settings.
	Template ClusterTemplate `json:"template"`
	// Labels are the labels in force, normalized.
	Labels            label.Set `json:"labels"`
	Keypair           string    `json:"keypair,omitempty"`
	FixedNetwork      string    `json:"fixed_network,omitempty"`
	FixedSubnet       string    `json:"fixed_subnet,omitempty"`
	FloatingIPEnabled bool      `json:"floating_ip_enabled"`
	MasterLBEnabled   bool      `json:"master_lb_enabled"`
	DockerVolumeSize  int       `json:"docker_volume_size,omitempty"`
	// TimeoutMinutes bounds each operation.
	TimeoutMinutes int `json:"timeout_minutes"`

	// NodeGroups starts with the masters, then the default workers.
	NodeGroups []NodeGroup `json:"node_groups"`
	Cloud      CloudFacts  `json:"cloud"`
	// Operation is the latest change, running or finished.
	Operation Operation `json:"operation"`
}

// CloudFacts were looked up at create, so that no later change depends on a name
// or on something that only the creator can see. They are empty in an offline render.
type CloudFacts struct {
	ExternalNetworkID string `json:"external_network_id,omitempty"`
	// NetworkID, SubnetID and SubnetCIDR describe the user's own network, if there is one.
	NetworkID    string       `json:"network_id,omitempty"`
	SubnetID     string       `json:"subnet_id,omitempty"`
	SubnetCIDR   netip.Prefix `json:"subnet_cidr,omitzero"`
	SSHPublicKey string       `json:"ssh_public_key,omitempty"`
	// CABundle holds the PEM certificates that nodes trust for the cloud's APIs.
	CABundle string `json:"ca_bundle,omitempty"`
	// KeysRef is where the secret store keeps the cluster's CAs.
	KeysRef string `json:"keys_ref,omitempty"`
	// KeysInStack is set on a cloud without a secret store.
	KeysInStack bool `json:"keys_in_stack,omitempty"`
}

// OperationKind says what a change does.
type OperationKind string

// The kinds of operation.
const (
	Create OperationKind = "create"
	Update OperationKind = "update"
)

// Operation is one change to a cluster.
type Operation struct {
	Kind OperationKind `json:"kind"`
	// Generation is 1 for the create and grows with each change.
	Generation int       `json:"generation"`
	StartedAt  time.Time `json:"started_at,omitzero"`
}

// Masters returns the control plane's group.
func (c *Cluster) Masters() *NodeGroup { return &c.NodeGroups[0] }

// Workers returns the default worker group.
func (c *Cluster) Workers() *NodeGroup { return &c.NodeGroups[1] }

// Booting reports whether the latest operation made the node. Only such a node needs user data.
func (c *Cluster) Booting(n Node) bool { return n.Generation == c.Operation.Generation }
