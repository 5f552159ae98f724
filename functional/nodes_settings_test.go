//go:build nodes

package functional

import (
	"testing"

	"github.com/stoker-k8s/stoker/functional/internal/labtest"
)

// nodeSettings ride on another test's cluster, since each cluster costs minutes.
const nodeSettings = "audit_log_enabled=true;registry_mirror=http://mirror.invalid;kubelet_options=--max-pods=77;" +
	"node_taints=dedicated=web:PreferNoSchedule;node_labels=tier=web"

// checkNodeSettings also wants a proxy, and the front-proxy CA as the cloud's CA bundle.
func checkNodeSettings(t *testing.T, c *labtest.Cluster) {
	master, worker := c.Masters[0], c.Workers[0]
	c.AwaitKubectl(t, "web dedicated 77 openstack:///"+worker.ID, "get", "node", worker.Name, "-o",
		"jsonpath={.metadata.labels.tier} {.spec.taints[*].key} {.status.capacity.pods} {.spec.providerID}")
	master.Must(t, "openssl verify /etc/kubernetes/pki/front-proxy-client.crt")
	master.Must(t, "test -s /var/log/kubernetes/audit/kube-apiserver-audit.log")
	worker.Must(t, `grep -z '^HTTPS_PROXY=http://proxy.invalid' "/proc/$(systemctl show -P MainPID containerd)/environ"`)
	worker.Must(t, "crictl info | grep /etc/containerd/certs.d")
}
