package spec_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stoker-k8s/stoker/templates/spec"
)

func encode(t *testing.T, c *spec.Cluster) string {
	t.Helper()
	data, err := spec.Encode(c)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// The sample is frozen: stacks hold records like it, and every later stoker must read them.
func TestFormat1(t *testing.T) {
	data, err := os.ReadFile("testdata/cluster-format-1.json")
	if err != nil {
		t.Fatal(err)
	}
	c, err := spec.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	if err := c.Check(); err != nil {
		t.Error(err)
	}
	if c.SubnetCIDR().String() != "192.168.7.0/24" || c.NodeName(c.Workers(), c.Workers().Nodes[0]) != "web-node-4" {
		t.Errorf("misread: %+v", c)
	}
	if got, want := encode(t, c), strings.TrimSpace(string(data)); got != want {
		t.Errorf("a field was lost or renamed:\n got %s\nwant %s", got, want)
	}
}

func TestDecodeRefuses(t *testing.T) {
	for record, want := range map[string]string{
		`{"format_version": 2, "name": {}}`: "use a newer stoker",
		`{"format_version": 1}`:             "lacks the default node groups",
		`{"name": "web"}`:                   "no format version",
		`{"format_version": 1, "na`:         "damaged",
	} {
		_, err := spec.Decode([]byte(record))
		wantError(t, err, want)
	}
}
