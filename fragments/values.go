package fragments

// ValuesPath is where a node finds the facts that the stack filled in, one NAME=value a line.
const ValuesPath = "/etc/stoker/values"

// Value names a fact that only the cloud knows, or a secret. User data holds its
// placeholder, and the stack replaces that. No value may hold a space, quote or percent sign.
type Value string

// The values. One that does not apply to a cluster is empty.
const (
	NodeName    Value = "NODE_NAME"
	NodeAddress Value = "NODE_ADDRESS"
	// Bootstrap is "init" on the one master that starts the cluster, and "join" elsewhere.
	Bootstrap  Value = "BOOTSTRAP"
	SubnetCIDR Value = "SUBNET_CIDR"
	// APIAddress is the private VIP, or the address of the only master.
	APIAddress       Value = "API_ADDRESS"
	APIPublicAddress Value = "API_PUBLIC_ADDRESS"
	// NodePublicAddress is a master's own floating IP.
	NodePublicAddress Value = "NODE_PUBLIC_ADDRESS"
	EtcdAddress       Value = "ETCD_ADDRESS"
	// MasterAddresses is separated by commas.
	MasterAddresses Value = "MASTER_ADDRESSES"
	// SignalURL takes the node's result, with SignalToken as X-Auth-Token.
	SignalURL   Value = "SIGNAL_URL"
	SignalToken Value = "SIGNAL_TOKEN"
	// KeysURL serves the CAs to masters, with KeysToken as X-Auth-Token.
	KeysURL   Value = "KEYS_URL"
	KeysToken Value = "KEYS_TOKEN"
	// Keys holds the CAs in base64, on a cloud without a secret store.
	Keys Value = "KEYS"
	// JoinCredential holds, in base64, the cluster's CA certificate and a short-lived client certificate with its key.
	JoinCredential Value = "JOIN_CREDENTIAL"
	// EtcdVolumeID and ContainerVolumeID name block devices that the node formats and mounts.
	EtcdVolumeID      Value = "ETCD_VOLUME_ID"
	ContainerVolumeID Value = "CONTAINER_VOLUME_ID"
)

// Placeholder is the text that stands for the value in user data.
func (v Value) Placeholder() string { return "@@" + string(v) + "@@" }
