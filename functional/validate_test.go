//go:build functional

package functional

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
)

// The port has an older property name, which Heat's API hides, and the lab has no Trove.
const cloudSchemasTemplate = `heat_template_version: wallaby
resources:
  port:
    type: OS::Neutron::Port
    properties: {network_id: private}
  subnet:
    type: OS::Neutron::Subnet
    properties: {network: private, cidr: 10.0.0.0/24, ip_version: 5, nmae: a}
  database:
    type: OS::Trove::Instance
    properties: {flavor: small, size: 1}
outputs:
  address: {value: {get_attr: [port, fixed_ips, 0, ip_address]}}
`

func TestValidateWithCloudSchemas(t *testing.T) {
	t.Parallel()
	user, path := labtest.As(t, lab.Member), filepath.Join(t.TempDir(), "stack.yaml")
	labtest.Check(t, os.WriteFile(path, []byte(cloudSchemasTemplate), 0o600))
	type finding struct {
		Line int
		Rule string
	}
	expect := func(want []finding, flags ...string) {
		t.Helper()
		result := user.Run(t, append([]string{"stack", "validate", path, "-f", "json"}, flags...)...)
		var report struct{ Findings []finding }
		if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil || result.Code != 1 || !slices.Equal(report.Findings, want) {
			t.Errorf("with %q, want exit 1 and %v, got %s", flags, want, result)
		}
	}
	offline := []finding{{5, "deprecated"}, {8, "property-value"}, {8, "unknown-property"}}
	expect(offline)
	expect(append(offline, finding{10, "resource-type"}), "--cloud-schemas")
}
