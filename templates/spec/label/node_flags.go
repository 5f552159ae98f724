package label

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// Flag is a command-line flag of a Kubernetes component, without its dashes.
type Flag struct{ Name, Value string }

// KubeAPIOptions are extra flags of the API server.
var KubeAPIOptions = declare(Label[[]Flag]{
	Name: "kubeapi_options", Example: "--event-ttl=2h --feature-gates=A=true,B=false",
	Type: flagsWithout("secure-port", "advertise-address", "service-cluster-ip-range", "tls-cert-file", "tls-private-key-file", "client-ca-file"),
	Doc:  "Extra kube-apiserver flags, separated by spaces. They win over other labels.",
})

// KubeControllerOptions are extra flags of the controller manager.
var KubeControllerOptions = declare(Label[[]Flag]{
	Name: "kubecontroller_options", Type: flagsWithout("secure-port", "cluster-cidr", "service-cluster-ip-range", "kubeconfig"),
	Example: "--terminated-pod-gc-threshold=100", Doc: "Extra kube-controller-manager flags, separated by spaces.",
})

// KubeSchedulerOptions are extra flags of the scheduler.
var KubeSchedulerOptions = declare(Label[[]Flag]{
	Name: "kubescheduler_options", Type: flagsWithout("secure-port", "kubeconfig"),
	Example: "--v=2", Doc: "Extra kube-scheduler flags, separated by spaces.",
})

// KubeletOptions are extra flags of every kubelet.
var KubeletOptions = declare(Label[[]Flag]{
	Name: "kubelet_options", Example: "--max-pods=200 --eviction-hard=memory.available<5%",
	Type: Checked(flagsWithout("hostname-override", "node-ip", "kubeconfig", "bootstrap-kubeconfig", "config", "cert-dir", "root-dir"), checkKubeletFlags),
	Doc:  "Extra kubelet flags for every node, separated by spaces.",
})

var flagName = regexp.MustCompile(`^(?:--([a-z][a-z0-9_-]*)|-(v))$`)

// flagsWithout reads flags as a shell would split them, but expands nothing. The node's scripts depend on the reserved ones.
func flagsWithout(reserved ...string) Type[[]Flag] {
	return Type[[]Flag]{Name: "flags", Format: formatFlags, Parse: func(text string) ([]Flag, error) {
		flags, err := parseFlags(text)
		for _, flag := range flags {
			if slices.Contains(reserved, flag.Name) {
				return nil, fmt.Errorf("stoker sets --%s itself, and the cluster depends on its value", flag.Name)
			}
		}
		return flags, err
	}}
}

func parseFlags(text string) ([]Flag, error) {
	words, err := shellquote.Split(text)
	if err != nil {
		return nil, errors.New("a quote is not closed, or the value ends in a backslash")
	}
	// Giving the label twice joins its values with a comma.
	for i := 0; i < len(words); i++ {
		if first, second, ok := strings.Cut(words[i], ",--"); ok {
			words = slices.Replace(words, i, i+1, first, "--"+second)
		}
	}
	var flags []Flag
	for i := 0; i < len(words); i++ {
		name, value, hasValue := strings.Cut(words[i], "=")
		m := flagName.FindStringSubmatch(name)
		if m == nil {
			return nil, fmt.Errorf("%q is not a flag such as --name=value", words[i])
		}
		if !hasValue {
			value = "true"
			if i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") {
				i++
				value = words[i]
			}
		}
		flags = append(flags, Flag{Name: strings.ReplaceAll(m[1]+m[2], "_", "-"), Value: value})
	}
	return flags, nil
}

func formatFlags(flags []Flag) string {
	words := make([]string, len(flags))
	for i, flag := range flags {
		words[i] = "--" + flag.Name + "=" + flag.Value
		if strings.ContainsAny(flag.Value, ` '"\`) {
			words[i] = "--" + flag.Name + "='" + strings.ReplaceAll(flag.Value, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// kubeadm writes the kubelet's flags unescaped into a file that systemd unquotes and splits.
func checkKubeletFlags(flags []Flag) error {
	for _, flag := range flags {
		if strings.ContainsAny(flag.Value, ` '"\`) {
			return fmt.Errorf("the value of --%s holds a space, quote or backslash, which kubeadm cannot pass to the kubelet", flag.Name)
		}
	}
	return nil
}
