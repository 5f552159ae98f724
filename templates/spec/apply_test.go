package spec_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

const (
	listPath  = "labels/" + allowList
	twoRanges = "198.51.100.0/24,203.0.113.0/24"
)

// update applies the words of a command line, and checks that the cluster itself stays as it was.
func update(t *testing.T, c *spec.Cluster, words string) (*spec.Cluster, []string, error) {
	t.Helper()
	patches, err := spec.ParsePatches(strings.Fields(words))
	if err != nil {
		return nil, nil, err
	}
	before := encode(t, c)
	next, warnings, err := c.Apply(spec.Change{Patches: patches})
	if encode(t, c) != before {
		t.Error("Apply changed its receiver")
	}
	return next, warnings, err
}

func TestUpdateTheAllowList(t *testing.T) {
	for words, want := range map[string]string{
		"add " + listPath + "=192.0.2.7":                                      "192.0.2.7/32," + twoRanges,
		"ADD /labels/API_" + allowList + "=192.0.2.0/24,203.0.113.0/24":       "192.0.2.0/24," + twoRanges,
		"remove " + listPath + "=198.51.100.0/24":                             "203.0.113.0/24",
		"replace " + listPath + "=192.0.2.0/24":                               "192.0.2.0/24",
		"replace labels=" + allowList + "=192.0.2.0/24":                       "192.0.2.0/24",
		"add " + listPath + "=9.0.0.0/8 remove " + listPath + "=" + twoRanges: "9.0.0.0/8",
	} {
		t.Run(words, func(t *testing.T) {
			c := cluster(t, label.Set{allowList: twoRanges})
			next, warnings, err := update(t, c, words)
			if err != nil || len(warnings) > 0 {
				t.Fatal(warnings, err)
			}
			if diff := cmp.Diff([]spec.Difference{{Field: listPath, Old: twoRanges, New: want}}, spec.Diff(c, next)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if next.Operation != (spec.Operation{Kind: spec.Update, Generation: 2}) || !cmp.Equal(c.NodeGroups, next.NodeGroups) {
				t.Errorf("operation %+v, groups %+v", next.Operation, next.NodeGroups)
			}
		})
	}
}

func TestF3TheListCanBeEmptied(t *testing.T) {
	c := cluster(t, label.Set{allowList: twoRanges})
	for _, change := range []spec.Change{
		{Labels: label.Set{allowList: ""}},
		{Patches: []spec.Patch{{Op: spec.Remove, Path: listPath}}},
		{Patches: []spec.Patch{{Op: spec.Replace, Path: listPath}}},
	} {
		next, warnings, err := c.Apply(change)
		if err != nil || next == nil || next.AllowedCIDRs() != nil {
			t.Fatalf("%+v gives %+v, %v", change, next, err)
		}
		wantMessages(t, warnings, "an empty list lets everyone in")
	}
	next, _, err := update(t, c, "replace node_count=3")
	if err != nil || next.Labels[allowList] != twoRanges {
		t.Errorf("a list that is not given must stay: %+v, %v", next, err)
	}
}

func TestF6NoChange(t *testing.T) {
	c := cluster(t, label.Set{allowList: twoRanges, "wait_for_nodes": "true"})
	for _, words := range []string{
		"replace " + listPath + "=203.0.113.0/24,198.51.100.0/24",
		"add " + listPath + "=203.0.113.0/24",
		"remove " + listPath + "=192.0.2.0/24",
		"replace node_count=2 labels/octavia_provider=Amphora",
		"remove labels/wait_for_nodes labels/team",
	} {
		if next, _, err := update(t, c, words); next != nil || err != nil {
			t.Errorf("%s: got %+v, %v", words, next, err)
		}
	}
}

func TestRemovingACoveredRangeWarns(t *testing.T) {
	_, warnings, err := update(t, cluster(t, label.Set{allowList: twoRanges}), "remove "+listPath+"=203.0.113.9")
	if err != nil {
		t.Fatal(err)
	}
	wantMessages(t, warnings, "does not hold 203.0.113.9/32", "203.0.113.0/24 stays")
}

func TestGrowing(t *testing.T) {
	next, _, err := update(t, cluster(t, nil), "replace /node_count=3")
	if err != nil {
		t.Fatal(err)
	}
	if nodes := next.Workers().Nodes; len(nodes) != 3 || next.Booting(nodes[1]) || !next.Booting(nodes[2]) || nodes[2].Serial != 2 {
		t.Errorf("only the third worker is new: %+v", nodes)
	}
}

func TestUpdateRefuses(t *testing.T) {
	for words, want := range map[string]string{
		"remove " + listPath + "=" + twoRanges:           "`remove " + listPath + "` without a value",
		"remove " + listPath + "=":                       "names nothing to take out",
		"remove " + listPath + "=203.0.113.9/24":         "host bits",
		"add " + listPath + "=":                          "names nothing to add",
		"add labels/master_lb_alowed_cidrs=192.0.2.0/24": "did you mean",
		"remove labels/master_lb_alowed_cidrs":           "did you mean",
		"add " + allowList + "=192.0.2.0/24":             "did you mean " + listPath,
		"remove labels":                                  "opens the API",
		"replace labels=team=web":                        "opens the API",
		"replace labels/kube_tag=v1.35.0":                `kube_tag is fixed at create (it is "v1.34.3")`,
		"remove labels/kube_tag=v1.35.0":                 "not a list",
		"replace node_count=1":                           "needs a drain",
		"replace node_count=99999999999999999999":        "from 0 to 1000",
		"replace node_count=250":                         "use a larger range",
		"replace flavor_id=big":                          "cannot be updated",
		"replace node_count":                             "takes PATH=VALUE",
		"replce node_count=3":                            `did you mean "replace"?`,
		"add":                                            "needs a PATH",
	} {
		t.Run(words, func(t *testing.T) {
			_, _, err := update(t, cluster(t, label.Set{allowList: twoRanges}), words)
			wantError(t, err, want)
		})
	}
	_, _, err := update(t, cluster(t, nil), "remove "+listPath+"=192.0.2.0/24")
	wantError(t, err, "is empty, which lets everyone in")
}
