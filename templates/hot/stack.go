// Package hot turns a cluster's spec into Heat stacks. Its functions are pure:
// the same spec gives the same bytes, and no secret passes through them.
package hot

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/templates/spec"
)

// Stack is everything that one create or update sends to Heat.
type Stack struct {
	Template []byte
	// Files holds nested templates and user data, by the names that the templates use.
	Files       map[string]string
	Environment []byte
	// Parameters holds the values that are not secret.
	Parameters map[string]string
	// Secrets names the hidden parameters that the template declares. Each defaults to "", and the submitter sets it.
	Secrets []string
	// UserData holds the user data of each role that has booting nodes.
	UserData map[spec.Role]fragments.UserData
}

// Declares reports whether the stack takes the given secret parameter.
func (s *Stack) Declares(secret string) bool { return slices.Contains(s.Secrets, secret) }

// The parameters of a cluster's stack.
const (
	// ParamSpec holds the encoded spec.
	ParamSpec = "cluster_spec"
	// ParamJoinCredential is the secret fragments.JoinCredential, declared while nodes boot.
	ParamJoinCredential = "join_credential"
	// ParamKeysURL is the secret fragments.KeysURL, declared while masters boot on a cloud with a secret store.
	// Masters read it with the token of their wait condition handle.
	ParamKeysURL = "ca_keys_url"
	// ParamKeys is the secret fragments.Keys, always declared on a cloud without a secret store.
	ParamKeys = "ca_keys"
)

// The outputs of a cluster's stack.
const (
	// OutputAPIAddress is the https URL that users reach: on the floating IP if there is one.
	OutputAPIAddress = "api_address"
	// OutputAPIPrivateAddress is the https URL that nodes use.
	OutputAPIPrivateAddress = "api_private_address"
	// OutputMasterAddresses lists the masters' floating IPs, or else their private addresses.
	OutputMasterAddresses = "master_addresses"
	// OutputNodeAddresses lists the same for the workers.
	OutputNodeAddresses = "node_addresses"
	// OutputListeners lists the ids of the Octavia listeners. It is empty without Octavia.
	OutputListeners = "listener_ids"
)

// WorkersResource is the nested stack that holds the workers' servers, under the name that cluster-autoscaler looks for.
const WorkersResource = "kube_minions"

// KeysResource holds ParamKeys as its attribute "value", because Heat never shows a hidden parameter again.
const KeysResource = "ca_keys_store"

// HandleName names the wait condition handle of the nodes that a generation boots in a role.
// The handle's physical id is the id of the Keystone user whose token those nodes hold.
func HandleName(role spec.Role, generation int) string {
	return fmt.Sprintf("%ss_handle_%d", role, generation)
}

// WaitName names the wait condition that goes with HandleName.
func WaitName(role spec.Role, generation int) string {
	return fmt.Sprintf("%ss_wait_%d", role, generation)
}

// ServerResource locates a node's server: nested is the root resource whose stack holds it, or "" for the root stack.
func ServerResource(role spec.Role, n spec.Node) (nested, name string) {
	if role == spec.Master {
		return "", resourcePrefix(role, n)
	}
	return WorkersResource, strconv.Itoa(n.Serial)
}

// resourcePrefix starts the names of a node's resources in the root stack.
func resourcePrefix(role spec.Role, n spec.Node) string { return fmt.Sprintf("%s_%d", role, n.Serial) }

// Cluster returns the stack of a cluster at its latest operation.
// It refuses a cluster that would pass a limit of Heat or Nova.
func Cluster(c *spec.Cluster) (*Stack, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	if err := checkWorkerCount(c); err != nil {
		return nil, err
	}
	stack, _, err := buildCluster(c)
	return stack, err
}
