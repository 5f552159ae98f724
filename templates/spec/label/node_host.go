package label

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// UserDataFormat overrides the choice by the image's os_distro.
var UserDataFormat = declare(Label[string]{
	Name: "user_data_format", Type: Enum("cloud-init", "ignition"), Example: "ignition",
	DefaultDoc: "ignition if the image's os_distro is flatcar, else cloud-init", Doc: "What configures a node at its first boot.",
})

// ContainerRuntime says which runtime the image holds. Magnum calls Docker host-docker.
var ContainerRuntime = declare(Label[string]{
	Name: "container_runtime", Type: Enum("containerd", "docker", "host-docker"), Default: "containerd", Example: "docker",
	Doc: "The image's container runtime. docker and host-docker need an image with cri-dockerd.",
})

// CgroupDriver is the kubelet's cgroup driver.
var CgroupDriver = declare(Label[string]{
	Name: "cgroup_driver", Type: Enum("systemd", "cgroupfs"), Default: "systemd", Example: "cgroupfs",
	Doc: "The kubelet's cgroup driver. It must be the one that the image's container runtime uses.",
})

// ContainerInfraPrefix replaces registry.k8s.io in the names of system images.
var ContainerInfraPrefix = declare(Label[string]{
	Name: "container_infra_prefix", Example: "registry.example.com:5000/k8s/",
	Type: matching("prefix", `[A-Za-z0-9][A-Za-z0-9.-]*(:\d+)?(/[a-z0-9][a-z0-9._-]*)*/?`, "a registry and path without a scheme, such as registry.example.com/k8s/"),
	Doc:  "A registry and path that holds the Kubernetes images, in place of registry.k8s.io.",
})

// RegistryMirror is asked for each image before the image's own registry.
var RegistryMirror = declare(Label[string]{
	Name: "registry_mirror", Type: baseURL, Example: "https://mirror.example.com",
	Doc: "A pull-through mirror that nodes try before an image's own registry.",
})

// IgnorePreflightErrors names checks of kubeadm's that only warn.
var IgnorePreflightErrors = declare(Label[[]string]{
	Name: "kubeadm_ignore_preflight_errors", Type: List(matching("name", `[\w.-]+`, "the name of a kubeadm check, such as NumCPU")),
	Example: "NumCPU,Mem", Doc: "kubeadm preflight checks whose failure is only a warning.",
})

// What nodes register with.
var (
	NodeLabels = declare(Label[[]string]{
		Name: "node_labels", Type: nodeLabels, Example: "tier=web,example.com/disk=ssd", Doc: "Kubernetes labels of the workers.",
	})
	NodeTaints = declare(Label[[]Taint]{
		Name: "node_taints", Type: taints, Example: "dedicated=gpu:NoSchedule", Doc: "Taints of the workers, each KEY[=VALUE]:EFFECT.",
	})
	MasterNodeLabels = declare(Label[[]string]{
		Name: "master_node_labels", Type: nodeLabels, Example: "tier=control", Doc: "Kubernetes labels of the masters.",
	})
	MasterNodeTaints = declare(Label[[]Taint]{
		Name: "master_node_taints", Type: taints, Example: "dedicated=control:NoSchedule",
		Doc: "Taints of the masters, beside node-role.kubernetes.io/control-plane:NoSchedule.",
	})
)

// Taint keeps pods off a node.
type Taint struct{ Key, Value, Effect string }

const qualifiedName = `[A-Za-z0-9](?:[\w.-]{0,61}[A-Za-z0-9])?`

var (
	keyAndValue = regexp.MustCompile(`^((?:([a-z0-9.-]+)/)?` + qualifiedName + `)(?:=(` + qualifiedName + `)?)?$`)
	// A kubelet refuses to start with any other label under Kubernetes' own domains.
	kubernetesDomain = regexp.MustCompile(`(^|\.)(kubernetes|k8s)\.io$`)
	kubeletDomain    = regexp.MustCompile(`(^|\.)(kubelet|node)\.kubernetes\.io$`)
	kubeletKeys      = []string{"topology.kubernetes.io/region", "topology.kubernetes.io/zone"}
)

func parseKeyAndValue(text string) (key, domain, value string, ok bool) {
	m := keyAndValue.FindStringSubmatch(text)
	if m == nil {
		return "", "", "", false
	}
	name, err := Domain.Parse(m[2])
	return m[1], m[2], m[3], m[2] == "" || err == nil && name == m[2]
}

var nodeLabels = List(Type[string]{Name: "KEY=VALUE", Format: verbatim, Parse: func(text string) (string, error) {
	key, domain, value, ok := parseKeyAndValue(text)
	if !ok {
		return "", fmt.Errorf("%q is not a Kubernetes label such as example.com/disk=ssd", text)
	}
	if kubernetesDomain.MatchString(domain) && !kubeletDomain.MatchString(domain) && !slices.Contains(kubeletKeys, key) {
		return "", fmt.Errorf("a node may not give itself the label %s; use node.kubernetes.io/NAME or a domain of your own", key)
	}
	return key + "=" + value, nil
}})

var taints = List(Type[Taint]{
	Name: "taint",
	Parse: func(text string) (Taint, error) {
		pair, effect, _ := strings.Cut(text, ":")
		key, _, value, ok := parseKeyAndValue(pair)
		if !ok || effect == "" {
			return Taint{}, fmt.Errorf("%q is not a taint such as dedicated=gpu:NoSchedule", text)
		}
		effect, err := Enum("NoSchedule", "PreferNoSchedule", "NoExecute").Parse(effect)
		return Taint{Key: key, Value: value, Effect: effect}, err
	},
	Format: func(t Taint) string { return strings.TrimSuffix(t.Key+"="+t.Value, "=") + ":" + t.Effect },
})
