package resource_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/stoker-k8s/stoker/heatgen"
	"github.com/stoker-k8s/stoker/heatgen/resource/cinder"
	"github.com/stoker-k8s/stoker/heatgen/resource/heat"
	"github.com/stoker-k8s/stoker/heatgen/resource/neutron"
	"github.com/stoker-k8s/stoker/heatgen/resource/nova"
	"github.com/stoker-k8s/stoker/heatgen/resource/octavia"
	"github.com/stoker-k8s/stoker/heatgen/schema"
)

type property struct {
	Type     string
	Required bool
	Schema   map[string]property
}

func TestFieldsMatchHeatsSchemas(t *testing.T) {
	for _, r := range []heatgen.Resource{
		cinder.Volume{}, heat.Value{}, heat.WaitCondition{}, heat.WaitConditionHandle{}, nova.Server{}, nova.ServerGroup{},
		neutron.Network{}, neutron.Subnet{}, neutron.Router{}, neutron.RouterInterface{}, neutron.Port{},
		neutron.FloatingIP{}, neutron.FloatingIPAssociation{}, neutron.SecurityGroup{}, neutron.SecurityGroupRule{},
		octavia.LoadBalancer{}, octavia.Listener{}, octavia.Pool{}, octavia.PoolMember{}, octavia.HealthMonitor{},
	} {
		description, _ := schema.Builtin().Describe(r.ResourceType())
		var parsed struct{ Properties map[string]property }
		if err := json.Unmarshal([]byte(description), &parsed); err != nil {
			t.Fatalf("%s: %v", r.ResourceType(), err)
		}
		compare(t, r.ResourceType(), reflect.TypeOf(r), property{Type: "map", Schema: parsed.Properties})
	}
}

var goTypes = map[string]reflect.Type{
	"string": reflect.TypeFor[heatgen.String](), "integer": reflect.TypeFor[heatgen.Number](), "number": reflect.TypeFor[heatgen.Number](),
	"boolean": reflect.TypeFor[heatgen.Boolean](), "list": reflect.TypeFor[heatgen.List](), "map": reflect.TypeFor[heatgen.Map](),
	"any": reflect.TypeFor[heatgen.Value](),
}

func compare(t *testing.T, path string, got reflect.Type, want property) {
	switch {
	case got.Kind() == reflect.Pointer:
		compare(t, path, got.Elem(), want)
	case got.Kind() == reflect.Slice && want.Type == "list":
		if item, described := want.Schema["*"]; described {
			compare(t, path, got.Elem(), item)
		}
	case got.Kind() == reflect.Struct && want.Type == "map":
		offered := map[string]bool{}
		for field := range got.Fields() {
			name := field.Tag.Get("hot")
			offered[name] = true
			compare(t, path+"."+name, field.Type, want.Schema[name])
		}
		for name, p := range want.Schema {
			if p.Required && !offered[name] {
				t.Errorf("%s lacks the required property %s", path, name)
			}
		}
	case want.Type == "":
		t.Errorf("%s is no property", path)
	case !got.Implements(goTypes[want.Type]):
		t.Errorf("%s is a %s, but Heat wants a %s", path, got, want.Type)
	}
}
