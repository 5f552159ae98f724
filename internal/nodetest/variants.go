// Package nodetest gives tests every variant of user data, and reads user data back as a node would.
package nodetest

import (
	"maps"
	"testing"

	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// Hostile is text that a careless writer of YAML, shell or a unit would evaluate.
const Hostile = `a"b'c\d $(touch pwned) ` + "`id`" + ` %n ${NODE_NAME} @@KEYS_TOKEN@@ #: {x}`

// Variant is a kind of cluster.
type Variant struct {
	Labels label.Set
	// Edit changes the cluster after it is made.
	Edit func(*spec.Cluster)
}

// Variants together reach every file and every branch of the user data.
var Variants = map[string]Variant{
	"default": {},
	"single":  {Edit: func(c *spec.Cluster) { c.MasterLBEnabled, c.Masters().Nodes = false, c.Masters().Nodes[:1] }},
	"haproxy": {Labels: label.Set{"master_lb_provider": "haproxy"}},
	"haproxy-tls": {Labels: label.Set{
		"master_lb_provider": "haproxy", "master_lb_tls_termination": "true", "haproxy_stats_enabled": "true",
	}},
	"haproxy-unverified": {Labels: label.Set{
		"master_lb_provider": "haproxy", "master_lb_tls_termination": "true", "haproxy_verify_backends": "false",
	}},
	"docker": {
		Labels: label.Set{"container_runtime": "docker", "registry_mirror": "https://mirror.example.com"},
		Edit:   func(c *spec.Cluster) { c.Template.InsecureRegistry = "registry.example.com:5000" },
	},
	"hostile": {Labels: label.Set{
		"oidc_issuer_url": "https://login.example.com/%25", "oidc_client_id": Hostile, "oidc_groups_prefix": Hostile,
		"kubeapi_options": `--audit-log-format='$(id) "x" %s'`, "kubelet_options": "--eviction-hard=memory.available<5%,$(id)",
	}},
	"everything": {
		Labels: label.Set{
			"admission_control_list": "AlwaysPullImages", "api_server_cert_sans": "api.example.com,*.k8s.example.com,203.0.113.7",
			"api_server_tls_cipher_suites": "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", "kubelet_tls_cipher_suites": "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305",
			"audit_log_enabled": "true", "cgroup_driver": "cgroupfs", "coredns_tag": "v1.12.1", "etcd_tag": "3.6.5-0", "etcd_volume_size": "10",
			"container_infra_prefix": "registry.example.com:5000/k8s/", "registry_mirror": "https://mirror.example.com/",
			"cert_validity": "1000h", "cert_renew_before": "100h", "cert_refresh_schedule": "Mon..Fri 03:00", "pki_key_type": "RSA-2048",
			"cfssl_url": "https://ca.example.com:8888", "cfssl_etcd_url": "https://ca.example.com:8889/", "cfssl_profile": "kubernetes",
			"kubeapi_options": "--event-ttl=2h --audit-log-maxage 7", "kubecontroller_options": "--profiling=false", "kubescheduler_options": "-v=2",
			"kubelet_options": "--max-pods=200 --node-labels=rack=7", "kubeproxy_options": "--proxy-mode=ipvs --ipvs-strict-arp --conntrack-max-per-core=0",
			"node_labels": "tier=web", "node_taints": "dedicated=gpu:NoSchedule", "master_node_labels": "tier=control", "master_node_taints": "etcd:NoExecute",
			"oidc_issuer_url": "https://login.example.com", "oidc_client_id": "kubernetes", "oidc_groups_claim": "groups",
			"kubeadm_ignore_preflight_errors": "NumCPU", "flannel_network_subnetlen": "23", "dns_cluster_domain": "k8s.internal",
		},
		Edit: func(c *spec.Cluster) {
			c.DockerVolumeSize = 20
			c.Template.InsecureRegistry = "registry.example.com:5000"
			c.Template.HTTPProxy, c.Template.HTTPSProxy, c.Template.NoProxy = "http://proxy.example.com:3128", "http://proxy.example.com:3128", "example.com"
			c.Cloud.CABundle = "-----BEGIN CERTIFICATE-----\nc3RhbmRzIGZvciBhIENB\n-----END CERTIFICATE-----\n"
		},
	},
}

// Cluster makes a cluster of 3 masters and 2 workers, as `cluster create` would.
func (v Variant) Cluster(t testing.TB) *spec.Cluster {
	t.Helper()
	template := spec.DefaultClusterTemplate()
	template.Name, template.ImageID, template.FlavorID, template.MasterFlavorID = "small", "ubuntu", "m1.small", "m1.medium"
	template.ExternalNetworkID, template.MasterLBEnabled = "public", true
	labels := label.Set{"kube_tag": "v1.34.3"}
	maps.Copy(labels, v.Labels)
	c, _, err := spec.New(template, spec.Request{Name: "web", MasterCount: 3, NodeCount: 2, Labels: labels})
	if err != nil {
		t.Fatal(err)
	}
	c.Cloud.SSHPublicKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl @@KEYS_TOKEN@@ comment\n"
	if v.Edit != nil {
		v.Edit(c)
	}
	return c
}
