// Package node turns a cluster's spec and labels into the user data of its nodes.
package node

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// UserData returns what boots the group's nodes. The same cluster gives the same bytes.
func UserData(c *spec.Cluster, g *spec.NodeGroup) (fragments.UserData, error) {
	n, err := describe(c, g)
	if err != nil {
		return fragments.UserData{}, err
	}
	write := n.CloudInit
	if usesIgnition(c, g) {
		write = n.Ignition
	}
	data, err := write()
	if err == nil {
		err = checkSize(c, g, data)
	}
	return data, err
}

// APIPort is the port of the cluster's API address that passes TLS through, for nodes and kubeconfigs.
func APIPort(c *spec.Cluster) int {
	if c.Balancer() == spec.HAProxy {
		return fragments.HAProxyPort
	}
	return fragments.APIServerPort
}

func usesIgnition(c *spec.Cluster, g *spec.NodeGroup) bool {
	if format := label.UserDataFormat.Get(c.Labels); format != "" {
		return format == "ignition"
	}
	return strings.EqualFold(g.OSDistro, "flatcar")
}

func describe(c *spec.Cluster, g *spec.NodeGroup) (fragments.Node, error) {
	labels, master := c.Labels, g.Role == spec.Master
	release := label.KubeTag.Get(labels)
	n := fragments.Node{
		Master:          master,
		Version:         fmt.Sprintf("v%d.%d.%d", release.Major, release.Minor, release.Patch),
		APIPort:         APIPort(c),
		Patience:        patience(c),
		SSHKeys:         sshKeys(c.Cloud.SSHPublicKey),
		EtcdVolume:      master && label.EtcdVolumeSize.Get(labels) > 0,
		ContainerVolume: c.DockerVolumeSize > 0,
		Proxy:           proxy(c),
		Runtime: fragments.Runtime{
			Docker:           label.ContainerRuntime.Get(labels) != "containerd",
			Mirror:           strings.TrimRight(label.RegistryMirror.Get(labels), "/"),
			InsecureRegistry: c.Template.InsecureRegistry,
		},
		Kubelet:      kubelet(labels, g),
		ControlPlane: controlPlane(c),
		Certificates: certificates(labels),
	}
	if master && c.Balancer() == spec.HAProxy {
		n.HAProxy = &fragments.HAProxy{
			Terminate:      label.MasterLBTLSTermination.Get(labels),
			VerifyBackends: label.HAProxyVerifyBackends.Get(labels),
			Stats:          label.HAProxyStatsEnabled.Get(labels),
		}
	}
	if err := checkPlainText(c); err != nil {
		return n, err
	}
	var err error
	n.CABundle, err = certificatesIn(c.Cloud.CABundle)
	return n, err
}

// patience ends before the stack's timeout, which started earlier, so that the node's own reason arrives first.
func patience(c *spec.Cluster) time.Duration {
	timeout := time.Duration(c.TimeoutMinutes) * time.Minute
	return max(timeout-5*time.Minute, timeout/2)
}

// sshKeys drops each key's comment: it is free text, in which the stack would replace placeholders.
func sshKeys(text string) []string {
	var keys []string
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		if i := slices.IndexFunc(fields, func(field string) bool { return strings.HasPrefix(field, "AAAA") }); i > 0 {
			if key := strings.Join(fields[:i+1], " "); !strings.HasPrefix(key, "#") && !strings.Contains(key, "@@") {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func proxy(c *spec.Cluster) fragments.Proxy {
	direct := strings.FieldsFunc(c.Template.NoProxy, func(r rune) bool { return r == ',' })
	// Not every program understands ranges, so the API's Service address is also there by itself.
	direct = append(direct, c.PodCIDR().String(), c.ServiceCIDR().String(), c.ServiceCIDR().Addr().Next().String(),
		".svc", "."+label.DNSClusterDomain.Get(c.Labels))
	for _, name := range label.APIServerCertSANs.Get(c.Labels) {
		direct = append(direct, strings.TrimPrefix(name, "*"))
	}
	return fragments.Proxy{HTTP: c.Template.HTTPProxy, HTTPS: c.Template.HTTPSProxy, Direct: direct}
}

func certificates(labels label.Set) fragments.Certificates {
	validity, renewBefore := label.CertLifetime(labels)
	return fragments.Certificates{
		KeyType:  label.PKIKeyType.Get(labels),
		Validity: validity, RenewBefore: renewBefore,
		Schedule:     label.CertRefreshSchedule.Get(labels).String(),
		CFSSL:        strings.TrimRight(label.CFSSLURL.Get(labels), "/"),
		EtcdCFSSL:    strings.TrimRight(label.CFSSLEtcdURL.Get(labels), "/"),
		CFSSLProfile: label.CFSSLProfile.Get(labels),
	}
}
