package label

import "fmt"

// MaxVolumeGB bounds the size of a volume.
const MaxVolumeGB = 65536

// KubeTag is the version of Kubernetes.
var KubeTag = declare(Label[Release]{
	Name: "kube_tag",
	Type: Checked(Version, func(r Release) error {
		if !r.AtLeast(1, 31) {
			return fmt.Errorf("%s is too old: stoker writes kubeadm's v1beta4 configuration, which needs v1.31 or later", r)
		}
		return nil
	}),
	Default: "v1.34.3",
	Doc:     "Version of Kubernetes, v1.31 or later. It must be the one in the node image.",
	Example: "v1.33.4",
})

// WaitForNodes makes the stack wait for each node's report.
var WaitForNodes = declare(Label[bool]{
	Name:    "wait_for_nodes",
	Type:    Bool,
	Default: "true",
	Doc:     "Complete the stack only when every node has reported that it joined. Turn it off where nodes cannot reach Heat.",
	Example: "false",
})

// AvailabilityZone places the servers.
var AvailabilityZone = declare(Label[string]{
	Name:       "availability_zone",
	Type:       String,
	DefaultDoc: "Nova's choice",
	Doc:        "Availability zone of the servers.",
	Example:    "az1",
})

// ServerGroupPolicies holds the policy of each node group's server group. It has one item.
var ServerGroupPolicies = declare(Label[[]string]{
	Name: "server_group_policies",
	Type: Checked(List(Enum("affinity", "anti-affinity", "soft-affinity", "soft-anti-affinity")), func(policies []string) error {
		if len(policies) > 1 {
			return fmt.Errorf("a Nova server group has one policy, not %d", len(policies))
		}
		return nil
	}),
	Default:  "soft-anti-affinity",
	Doc:      "How Nova places the servers of a node group on hosts. Give one policy.",
	Example:  "anti-affinity",
	Backends: onOpenStack,
})

// BootVolumeSize makes servers boot from a volume.
var BootVolumeSize = declare(Label[int]{
	Name:    "boot_volume_size",
	Type:    Int(0, MaxVolumeGB),
	Default: "0",
	Doc:     "GB of each server's root volume. 0 boots from the flavor's disk.",
	Example: "40",
})

// EtcdVolumeSize gives etcd a volume of its own.
var EtcdVolumeSize = declare(Label[int]{
	Name:    "etcd_volume_size",
	Aliases: []string{"etcd_blockdevice_size"},
	Type:    Int(0, MaxVolumeGB),
	Default: "0",
	Doc:     "GB of a volume for etcd on each master. 0 keeps etcd on the root disk.",
	Example: "10",
})

// The Cinder type of each kind of volume.
var (
	BootVolumeType   = declareVolumeType("boot_volume_type", "boot_volume_size")
	EtcdVolumeType   = declareVolumeType("etcd_volume_type", "etcd_volume_size", "etcd_blockdevice_volume_type")
	DockerVolumeType = declareVolumeType("docker_volume_type", "docker_volume_size")
)

func declareVolumeType(name, size string, aliases ...string) *Label[string] {
	return declare(Label[string]{
		Name:       name,
		Aliases:    aliases,
		Type:       String,
		DefaultDoc: "Cinder's default",
		Doc:        "Type of the volumes that " + size + " asks for.",
		Example:    "ssd",
	})
}
