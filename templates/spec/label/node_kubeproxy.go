package label

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stoker-k8s/stoker/internal/suggest"
)

// KubeProxyOptions are flags of kube-proxy. KubeProxyFields translates them.
var KubeProxyOptions = declare(Label[[]Flag]{
	Name: "kubeproxy_options", Example: "--proxy-mode=nftables --metrics-bind-address=0.0.0.0:10249",
	Type: Checked(flagsWithout("cluster-cidr", "kubeconfig"), func(flags []Flag) error {
		_, err := translateKubeProxy(flags)
		return err
	}),
	Doc: "kube-proxy flags, separated by spaces. stoker translates them to KubeProxyConfiguration, since kube-proxy ignores flags beside it.",
})

// KubeProxyFields returns kubeproxy_options as fields of a KubeProxyConfiguration.
func KubeProxyFields(set Set) map[string]any {
	fields, _ := translateKubeProxy(KubeProxyOptions.Get(set)) // Normalize has refused what does not translate.
	return fields
}

type kubeProxyField struct {
	// paths are separated by spaces. The iptables flags also steer the nftables mode.
	paths string
	parse func(text string) (any, error)
}

func untyped[T any](t Type[T]) func(string) (any, error) {
	return func(text string) (any, error) { return t.Parse(text) }
}

var (
	proxyNumber = untyped(Int(0, 1<<31-1))
	proxySpan   = func(text string) (any, error) {
		d, err := Duration(0, 365*24*time.Hour).Parse(text)
		return d.String(), err
	}
)

var kubeProxyFields = map[string]kubeProxyField{
	"bind-address":                      {"bindAddress", untyped(String)},
	"config-sync-period":                {"configSyncPeriod", proxySpan},
	"conntrack-max-per-core":            {"conntrack.maxPerCore", proxyNumber},
	"conntrack-min":                     {"conntrack.min", proxyNumber},
	"conntrack-tcp-be-liberal":          {"conntrack.tcpBeLiberal", untyped(Bool)},
	"conntrack-tcp-timeout-close-wait":  {"conntrack.tcpCloseWaitTimeout", proxySpan},
	"conntrack-tcp-timeout-established": {"conntrack.tcpEstablishedTimeout", proxySpan},
	"conntrack-udp-timeout":             {"conntrack.udpTimeout", proxySpan},
	"conntrack-udp-timeout-stream":      {"conntrack.udpStreamTimeout", proxySpan},
	"detect-local-mode":                 {"detectLocalMode", untyped(Enum("ClusterCIDR", "NodeCIDR"))},
	"feature-gates":                     {"featureGates", parseFeatureGates},
	"healthz-bind-address":              {"healthzBindAddress", untyped(String)},
	"iptables-localhost-nodeports":      {"iptables.localhostNodePorts", untyped(Bool)},
	"iptables-masquerade-bit":           {"iptables.masqueradeBit nftables.masqueradeBit", untyped(Int(0, 31))},
	"iptables-min-sync-period":          {"iptables.minSyncPeriod nftables.minSyncPeriod", proxySpan},
	"iptables-sync-period":              {"iptables.syncPeriod nftables.syncPeriod", proxySpan},
	"ipvs-exclude-cidrs":                {"ipvs.excludeCIDRs", untyped(List(String))},
	"ipvs-min-sync-period":              {"ipvs.minSyncPeriod", proxySpan},
	"ipvs-scheduler":                    {"ipvs.scheduler", untyped(String)},
	"ipvs-strict-arp":                   {"ipvs.strictARP", untyped(Bool)},
	"ipvs-sync-period":                  {"ipvs.syncPeriod", proxySpan},
	"ipvs-tcp-timeout":                  {"ipvs.tcpTimeout", proxySpan},
	"ipvs-tcpfin-timeout":               {"ipvs.tcpFinTimeout", proxySpan},
	"ipvs-udp-timeout":                  {"ipvs.udpTimeout", proxySpan},
	"kube-api-burst":                    {"clientConnection.burst", proxyNumber},
	"kube-api-qps":                      {"clientConnection.qps", proxyNumber},
	"masquerade-all":                    {"iptables.masqueradeAll nftables.masqueradeAll", untyped(Bool)},
	"metrics-bind-address":              {"metricsBindAddress", untyped(String)},
	"nodeport-addresses":                {"nodePortAddresses", untyped(List(String))},
	"oom-score-adj":                     {"oomScoreAdj", untyped(Int(-1000, 1000))},
	"profiling":                         {"enableProfiling", untyped(Bool)},
	"proxy-mode":                        {"mode", untyped(Enum("iptables", "ipvs", "nftables"))},
	"v":                                 {"logging.verbosity", proxyNumber},
}

func translateKubeProxy(flags []Flag) (map[string]any, error) {
	fields := map[string]any{}
	for _, flag := range flags {
		field, ok := kubeProxyFields[flag.Name]
		if !ok {
			return nil, fmt.Errorf("stoker cannot translate --%s to KubeProxyConfiguration%s", flag.Name,
				suggest.Hint(flag.Name, slices.Sorted(maps.Keys(kubeProxyFields))))
		}
		value, err := field.parse(flag.Value)
		if err != nil {
			return nil, fmt.Errorf("--%s: %w", flag.Name, err)
		}
		for path := range strings.FieldsSeq(field.paths) {
			section, name, nested := strings.Cut(path, ".")
			if !nested {
				fields[path] = value
				continue
			}
			if fields[section] == nil {
				fields[section] = map[string]any{}
			}
			fields[section].(map[string]any)[name] = value
		}
	}
	return fields, nil
}

func parseFeatureGates(text string) (any, error) {
	gates := map[string]bool{}
	for gate := range strings.SplitSeq(text, ",") {
		name, state, _ := strings.Cut(gate, "=")
		on, err := strconv.ParseBool(state)
		if err != nil || name == "" {
			return nil, fmt.Errorf("%q is not Name=true or Name=false", gate)
		}
		gates[name] = on
	}
	return gates, nil
}
