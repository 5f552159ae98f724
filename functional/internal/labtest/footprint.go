package labtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"testing"

	"github.com/google/uuid"
	"github.com/gophercloud/gophercloud/v2"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
)

// Thing is a record in one of the services.
type Thing struct {
	// Kind is the service's word, such as "servers" or "security_groups".
	Kind, ID, Name string

	record json.RawMessage
}

func (t Thing) String() string { return fmt.Sprintf("%s %s (%s)", t.Kind, t.ID, t.Name) }

// Footprint returns everything that mentions the name or belongs to a stack that does, and
// everything that refers to one of those. Take it before a delete, and hand it to NothingLeft.
func Footprint(t testing.TB, name string) []Thing {
	t.Helper()
	marks := []string{name}
	for _, stack := range stacks(t, name) {
		path := fmt.Sprintf("stacks/%s/%s/resources?nested_depth=5", stack.Name, stack.ID)
		for _, resource := range List[struct {
			ID string `json:"physical_resource_id"`
		}](t, Cloud(t, lab.Member).Heat, path, "resources") {
			if uuid.Validate(resource.ID) == nil { // Some ids are row numbers, which any record may contain.
				marks = append(marks, resource.ID)
			}
		}
	}
	return related(inventory(t), marks)
}

// NothingLeft fails the test if a service holds anything that mentions the name, or that
// is or refers to a part of an earlier footprint, which also finds things without a name.
func NothingLeft(t testing.TB, name string, earlier ...Thing) {
	t.Helper()
	marks := []string{name}
	for _, thing := range earlier {
		marks = append(marks, thing.ID)
	}
	for _, thing := range related(inventory(t), marks) {
		t.Errorf("left behind by %s: %s", name, thing)
	}
}

func related(things []Thing, marks []string) []Thing {
	var found []Thing
	for i := 0; i < len(marks); i++ {
		if marks[i] == "" {
			continue
		}
		things = slices.DeleteFunc(things, func(thing Thing) bool {
			if !bytes.Contains(thing.record, []byte(marks[i])) {
				return false
			}
			found, marks = append(found, thing), append(marks, thing.ID)
			return true
		})
	}
	return found
}

// inventory looks as the administrator, who also sees the amphorae and their ports.
func inventory(t testing.TB) []Thing {
	t.Helper()
	admin, member := Cloud(t, lab.Admin), Cloud(t, lab.Member)
	return slices.Concat(
		things(t, member.Heat, "stacks?show_nested=true", "stacks"),
		things(t, admin.Nova, "servers/detail?all_tenants=1", "servers"),
		things(t, admin.Nova, "os-server-groups?all_projects=1", "server_groups"),
		things(t, admin.Neutron, "networks", "networks"),
		things(t, admin.Neutron, "subnets", "subnets"),
		things(t, admin.Neutron, "routers", "routers"),
		things(t, admin.Neutron, "ports", "ports"),
		things(t, admin.Neutron, "floatingips", "floatingips"),
		things(t, admin.Neutron, "security-groups", "security_groups"),
		things(t, admin.Octavia, "lbaas/loadbalancers", "loadbalancers"),
		things(t, admin.Octavia, "lbaas/listeners", "listeners"),
		things(t, admin.Octavia, "lbaas/pools", "pools"),
		things(t, admin.Octavia, "lbaas/healthmonitors", "healthmonitors"),
		things(t, member.Cinder, "volumes/detail", "volumes"),
		things(t, admin.Keystone, "users", "users"), // Heat makes one for each wait condition handle
		secrets(t),
	)
}

func secrets(t testing.TB) []Thing {
	t.Helper()
	const pageSize = 100 // Barbican's largest
	var all []Thing
	for {
		page := things(t, Cloud(t, lab.Member).Barbican, fmt.Sprintf("secrets?limit=%d&offset=%d", pageSize, len(all)), "secrets")
		if all = append(all, page...); len(page) < pageSize {
			return all
		}
	}
}

func things(t testing.TB, client *gophercloud.ServiceClient, list, kind string) []Thing {
	t.Helper()
	var all []Thing
	for _, record := range List[json.RawMessage](t, client, list, kind) {
		var fields struct {
			ID, Name  string
			StackName string `json:"stack_name"`
			SecretRef string `json:"secret_ref"`
		}
		Check(t, json.Unmarshal(record, &fields))
		all = append(all, Thing{
			Kind:   kind,
			ID:     cmp.Or(fields.ID, path.Base(fields.SecretRef)),
			Name:   cmp.Or(fields.Name, fields.StackName),
			record: record,
		})
	}
	return all
}
