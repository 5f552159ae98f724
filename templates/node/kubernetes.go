package node

import (
	"slices"
	"strconv"
	"strings"

	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

type flags []fragments.Flag

// set adds a flag, unless its value is empty.
func (f *flags) set(name, value string) {
	if value != "" {
		*f = append(*f, fragments.Flag{Name: name, Value: value})
	}
}

// overriddenBy lets the user's flags replace those of the same name.
func (f flags) overriddenBy(options []label.Flag) flags {
	f = slices.DeleteFunc(f, func(own fragments.Flag) bool {
		return slices.ContainsFunc(options, func(option label.Flag) bool { return option.Name == own.Name })
	})
	for _, option := range options {
		f = append(f, fragments.Flag(option))
	}
	return f
}

func kubelet(labels label.Set, g *spec.NodeGroup) fragments.Kubelet {
	k := fragments.Kubelet{Taints: []fragments.Taint{}, IgnorePreflightErrors: label.IgnorePreflightErrors.Get(labels)}
	nodeLabels, taints := label.NodeLabels, label.NodeTaints
	if g.Role == spec.Master {
		nodeLabels, taints = label.MasterNodeLabels, label.MasterNodeTaints
		k.Taints = append(k.Taints, fragments.Taint{Key: "node-role.kubernetes.io/control-plane", Effect: "NoSchedule"})
	}
	for _, taint := range taints.Get(labels) {
		if !slices.Contains(k.Taints, fragments.Taint(taint)) {
			k.Taints = append(k.Taints, fragments.Taint(taint))
		}
	}
	// Workloads written for Magnum select nodes by these two.
	own := append([]string{"magnum.openstack.org/role=" + string(g.Role), "magnum.openstack.org/nodegroup=" + g.Name}, nodeLabels.Get(labels)...)
	var options []label.Flag
	for _, option := range label.KubeletOptions.Get(labels) {
		if option.Name == "node-labels" {
			own = append(own, option.Value)
		} else {
			options = append(options, option)
		}
	}
	k.Flags = flags{{Name: "node-labels", Value: strings.Join(own, ",")}}.overriddenBy(options)
	return k
}

func controlPlane(c *spec.Cluster) fragments.ControlPlane {
	labels := c.Labels
	validity, _ := label.CertLifetime(labels)
	controllerManager := flags{
		{Name: "cluster-signing-duration", Value: validity.String()},
		{Name: "node-cidr-mask-size", Value: strconv.Itoa(label.NodeCIDRMaskSize.Get(labels))},
	}
	if usesIgnition(c, c.Masters()) {
		// The controller manager's pod makes this folder, and the default is in Flatcar's read-only /usr.
		controllerManager = append(controllerManager, flags{{Name: "flex-volume-plugin-dir", Value: "/opt/libexec/kubernetes/kubelet-plugins/volume/exec"}}...)
	}
	return fragments.ControlPlane{
		ClusterName: c.Name,
		PodCIDR:     c.PodCIDR(), ServiceCIDR: c.ServiceCIDR(),
		DNSDomain:              label.DNSClusterDomain.Get(labels),
		SANs:                   label.APIServerCertSANs.Get(labels),
		ImageRepository:        strings.TrimSuffix(label.ContainerInfraPrefix.Get(labels), "/"),
		CoreDNSTag:             label.CoreDNSTag.Get(labels),
		EtcdTag:                label.EtcdTag.Get(labels),
		APIServerFlags:         apiServerFlags(labels).overriddenBy(label.KubeAPIOptions.Get(labels)),
		ControllerManagerFlags: controllerManager.overriddenBy(label.KubeControllerOptions.Get(labels)),
		SchedulerFlags:         flags{}.overriddenBy(label.KubeSchedulerOptions.Get(labels)),
		Audit:                  label.AuditLogEnabled.Get(labels),
		CgroupDriver:           label.CgroupDriver.Get(labels),
		KubeletCipherSuites:    label.KubeletTLSCipherSuites.Get(labels),
		KubeProxy:              label.KubeProxyFields(labels),
	}
}

func apiServerFlags(labels label.Set) flags {
	var f flags
	if plugins := label.AdmissionControlList.Get(labels); len(plugins) > 0 {
		plugins = slices.DeleteFunc(plugins, func(name string) bool { return name == "NodeRestriction" })
		f.set("enable-admission-plugins", strings.Join(append([]string{"NodeRestriction"}, plugins...), ","))
	}
	f.set("tls-cipher-suites", strings.Join(label.APIServerTLSCipherSuites.Get(labels), ","))
	if label.AuditLogEnabled.Get(labels) {
		f.set("audit-policy-file", fragments.AuditPolicyPath)
		f.set("audit-log-path", fragments.AuditLogDir+"/kube-apiserver-audit.log")
		f.set("audit-log-maxage", strconv.Itoa(label.AuditLogMaxAge.Get(labels)))
		f.set("audit-log-maxbackup", strconv.Itoa(label.AuditLogMaxBackup.Get(labels)))
		f.set("audit-log-maxsize", strconv.Itoa(label.AuditLogMaxSize.Get(labels)))
	}
	if label.OIDCIssuerURL.IsSet(labels) {
		f.set("oidc-issuer-url", label.OIDCIssuerURL.Get(labels))
		f.set("oidc-client-id", label.OIDCClientID.Get(labels))
		f.set("oidc-username-claim", label.OIDCUsernameClaim.Get(labels))
		f.set("oidc-username-prefix", label.OIDCUsernamePrefix.Get(labels))
		f.set("oidc-groups-claim", label.OIDCGroupsClaim.Get(labels))
		f.set("oidc-groups-prefix", label.OIDCGroupsPrefix.Get(labels))
	}
	return f
}
