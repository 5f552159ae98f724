package fragments

import (
	"net/netip"
	"time"
)

// Node describes the nodes of one role. Text in flags, names and taints may be anything.
// All other text is written as it is, so the caller must have checked it.
type Node struct {
	Master bool
	// Version is the Kubernetes release that the image must hold, such as v1.34.3.
	Version string
	// APIPort is the port of APIAddress at which nodes reach the API.
	APIPort int
	// Patience is how long a node waits for the rest of the cluster.
	Patience time.Duration
	SSHKeys  []string
	// CABundle holds PEM certificates to trust beside the image's.
	CABundle                    string
	EtcdVolume, ContainerVolume bool

	Proxy        Proxy
	Runtime      Runtime
	Kubelet      Kubelet
	ControlPlane ControlPlane
	Certificates Certificates
	// HAProxy is nil unless this node is a load balancer too.
	HAProxy *HAProxy
}

// Proxy is the way out of the cloud.
type Proxy struct {
	HTTP, HTTPS string
	// Direct is reached without the proxy. The node adds loopback and the addresses among its values.
	Direct []string
}

// Runtime configures the container runtime.
type Runtime struct {
	Docker bool
	// Mirror is a URL, and InsecureRegistry a host with an optional port.
	Mirror, InsecureRegistry string
}

// Flag is a command-line flag, without its dashes.
type Flag struct{ Name, Value string }

// Taint keeps pods off a node.
type Taint struct {
	Key    string `json:"key"`
	Value  string `json:"value,omitempty"`
	Effect string `json:"effect"`
}

// Kubelet is how a node registers.
type Kubelet struct {
	Flags                 []Flag
	Taints                []Taint
	IgnorePreflightErrors []string
}

// ControlPlane is the cluster-wide configuration that the first master uploads.
type ControlPlane struct {
	ClusterName          string
	PodCIDR, ServiceCIDR netip.Prefix
	DNSDomain            string
	// SANs are names for the API beside its addresses.
	SANs                                                   []string
	ImageRepository, CoreDNSTag, EtcdTag                   string
	APIServerFlags, ControllerManagerFlags, SchedulerFlags []Flag
	// Audit gives the API server AuditPolicyPath and AuditLogDir.
	Audit               bool
	CgroupDriver        string
	KubeletCipherSuites []string
	// KubeProxy holds fields of a KubeProxyConfiguration.
	KubeProxy map[string]any
}

// Where the API server finds its audit policy and writes its audit log.
const (
	AuditPolicyPath = "/etc/stoker/audit-policy.yaml"
	AuditLogDir     = "/var/log/kubernetes/audit"
)

// Certificates says how a node's certificates are made and renewed.
type Certificates struct {
	// KeyType is one of kubeadm's encryption algorithms.
	KeyType               string
	Validity, RenewBefore time.Duration
	// Schedule is an OnCalendar expression.
	Schedule string
	// CFSSL and EtcdCFSSL are the URLs of remote signers for the Kubernetes and etcd CAs.
	CFSSL, EtcdCFSSL, CFSSLProfile string
}

// HAProxy configures the load balancer on the masters.
type HAProxy struct {
	Terminate, VerifyBackends, Stats bool
}

func (n Node) values() []Value {
	values := []Value{NodeName, NodeAddress, SubnetCIDR, APIAddress, APIPublicAddress, SignalURL, SignalToken, JoinCredential}
	if n.Master {
		values = append(values, Bootstrap, NodePublicAddress, EtcdAddress, MasterAddresses, KeysURL, KeysToken, Keys)
	}
	if n.EtcdVolume {
		values = append(values, EtcdVolumeID)
	}
	if n.ContainerVolume {
		values = append(values, ContainerVolumeID)
	}
	return values
}
