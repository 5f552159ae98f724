package label

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestF8Split(t *testing.T) {
	const two = "203.0.113.0/24,198.51.100.0/24"
	listAndTag := Set{"master_lb_allowed_cidrs": two, "kube_tag": "v1.31.2"}
	for _, test := range []struct {
		name  string
		flags []string
		want  Set
	}{
		{"not given", nil, nil},
		{"a piece without = continues", []string{"master_lb_allowed_cidrs=" + two + ",kube_tag=v1.31.2"}, listAndTag},
		{"semicolon", []string{"master_lb_allowed_cidrs=" + two + ";kube_tag=v1.31.2"}, listAndTag},
		{"one label for each flag", []string{"master_lb_allowed_cidrs=" + two, "kube_tag=v1.31.2"}, listAndTag},
		{"repeated key", []string{"master_lb_allowed_cidrs=203.0.113.0/24;master_lb_allowed_cidrs=198.51.100.0/24", "kube_tag=v1.31.2"}, listAndTag},
		{"spaces and stray commas", []string{" master_lb_allowed_cidrs = " + two + " ,, kube_tag = v1.31.2,\r"}, listAndTag},
		{"each flag is split", []string{"a=1,b=2", "c=3"}, Set{"a": "1", "b": "2", "c": "3"}},
		{"empty values", []string{"a=,b="}, Set{"a": "", "b": ""}},
		{"pairs in a value", []string{"kubelet_options=--a=1,b=2"}, Set{"kubelet_options": "--a=1,b=2"}},
		{"a label ends the pairs", []string{"kubelet_options=--a=1,b=2,kube_tag=v1"}, Set{"kubelet_options": "--a=1,b=2", "kube_tag": "v1"}},
		{"so does a misspelt one", []string{"kubelet_options=--a=1,allowed_cidrs=x"}, Set{"kubelet_options": "--a=1", "allowed_cidrs": "x"}},
		{"the first pair comes late", []string{"node_taints=a:NoSchedule,b=c:NoSchedule"}, Set{"node_taints": "a:NoSchedule,b=c:NoSchedule"}},
		{"quotes", []string{`node_labels="a=1,kube_tag=2",b=3`}, Set{"node_labels": "a=1,kube_tag=2", "b": "3"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			got, err := Split(test.flags...)
			if diff := cmp.Diff(test.want, got); err != nil || diff != "" {
				t.Errorf("error %v, (-want +got):\n%s", err, diff)
			}
		})
	}
}

func TestSplitRefuses(t *testing.T) {
	for flag, want := range map[string]string{
		"kube_tag":                               `KEY=VALUE, not "kube_tag"`,
		"203.0.113.0/24,a=1":                     `not "203.0.113.0/24"`,
		"=1":                                     "KEY=VALUE",
		"":                                       "no label is given",
		"a=" + strings.Repeat("x,", maxSetBytes): "over the limit",
	} {
		if _, err := Split(flag); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Split(%.30q): got %v, want %q", flag, err, want)
		}
	}
}
