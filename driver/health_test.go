package driver

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stoker-k8s/stoker/driver/kube"
)

func TestHealthOf(t *testing.T) {
	ok := kube.Check{OK: true}
	up := kube.Report{Reached: true, API: ok, Etcd: ok, NodeList: ok, Nodes: []kube.Node{{Name: "a", Ready: ok}}}
	for name, test := range map[string]struct {
		report   kube.Report
		expected []string
		want     Health
	}{
		"all well": {up, []string{"a"}, Health{Status: "HEALTHY", Reasons: map[string]string{"api": "ok", "etcd": "ok", "a.Ready": "True"}}},
		"a node never registered": {up, []string{"a", "b"}, Health{Status: "UNHEALTHY", Reasons: map[string]string{
			"api": "ok", "etcd": "ok", "a.Ready": "True", "b.Ready": "False: not registered",
		}}},
		"an allow-list keeps the caller out": {kube.Report{API: kube.Check{Reason: "timeout"}}, []string{"a"}, UnknownHealth("timeout")},
	} {
		if diff := cmp.Diff(test.want, healthOf(test.report, test.expected)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}
