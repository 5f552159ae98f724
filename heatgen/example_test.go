package heatgen_test

import (
	"fmt"
	"log"

	"github.com/stoker-k8s/stoker/heatgen"
	"github.com/stoker-k8s/stoker/heatgen/resource/neutron"
)

func Example() {
	t := heatgen.New(heatgen.Queens, "A network with one subnet.")
	cidr := t.AddParameter("cidr", heatgen.Parameter{
		Default:     heatgen.Str("10.0.0.0/24"),
		Constraints: []heatgen.Constraint{heatgen.CustomConstraint("net_cidr")},
	})
	network := heatgen.Add(t, "network", neutron.Network{Name: heatgen.StackName})
	subnet := heatgen.Add(t, "subnet", neutron.Subnet{Network: network, CIDR: cidr})
	t.AddOutput("gateway", heatgen.Output{Value: subnet.Attr("gateway_ip")})

	if err := t.Check(nil, nil); err != nil {
		log.Fatal(err)
	}
	text, err := t.YAML()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(text))
	// Output:
	// heat_template_version: queens
	//
	// description: A network with one subnet.
	//
	// parameters:
	//   cidr:
	//     type: string
	//     default: "10.0.0.0/24"
	//     constraints:
	//       - custom_constraint: net_cidr
	//
	// resources:
	//   network:
	//     type: OS::Neutron::Net
	//     properties:
	//       name: {get_param: 'OS::stack_name'}
	//
	//   subnet:
	//     type: OS::Neutron::Subnet
	//     properties:
	//       network: {get_resource: network}
	//       cidr: {get_param: cidr}
	//
	// outputs:
	//   gateway:
	//     value: {get_attr: [subnet, gateway_ip]}
}

func ExampleWhen() {
	t := heatgen.New(heatgen.Queens, "")
	external := t.AddParameter("external_network", heatgen.Parameter{Default: heatgen.Str("")})
	public := t.AddCondition("public", heatgen.Not(heatgen.Equals(external, heatgen.Str(""))))
	heatgen.Add(t, "address", neutron.FloatingIP{FloatingNetwork: heatgen.Existing[neutron.Network](external)}, heatgen.When(public))

	text, _ := t.YAML()
	fmt.Print(string(text))
	// Output:
	// heat_template_version: queens
	//
	// parameters:
	//   external_network:
	//     type: string
	//     default: ""
	//
	// conditions:
	//   public: {not: {equals: [{get_param: external_network}, ""]}}
	//
	// resources:
	//   address:
	//     type: OS::Neutron::FloatingIP
	//     condition: public
	//     properties:
	//       floating_network: {get_param: external_network}
}

func ExampleGeneric() {
	t := heatgen.New(heatgen.Queens, "")
	heatgen.Add(t, "password", heatgen.Generic{Type: "OS::Heat::RandomString", Properties: heatgen.Dict{"length": heatgen.Int(24)}})

	text, _ := t.YAML()
	fmt.Print(string(text))
	// Output:
	// heat_template_version: queens
	//
	// resources:
	//   password:
	//     type: OS::Heat::RandomString
	//     properties:
	//       length: 24
}

type keyPair struct {
	Name      heatgen.String `hot:"name"`
	PublicKey heatgen.String `hot:"public_key"`
}

func (keyPair) ResourceType() string { return "OS::Nova::KeyPair" }

func ExampleResource() {
	t := heatgen.New(heatgen.Queens, "")
	heatgen.Add(t, "key", keyPair{Name: heatgen.Str("no"), PublicKey: heatgen.GetFile("id.pub")})

	text, _ := t.YAML()
	fmt.Print(string(text))
	// Output:
	// heat_template_version: queens
	//
	// resources:
	//   key:
	//     type: OS::Nova::KeyPair
	//     properties:
	//       name: "no"
	//       public_key: {get_file: id.pub}
}

func ExampleEnvironment() {
	env := heatgen.Environment{
		Parameters: heatgen.Dict{"count": heatgen.Int(3)},
		Registry:   map[string]string{"My::Server": "server.yaml"},
		Resources:  map[string]heatgen.ResourceRules{"db_*": {Restricted: []heatgen.Action{heatgen.Replace}}},
	}
	text, _ := env.YAML()
	fmt.Print(string(text))
	// Output:
	// parameters:
	//   count: 3
	//
	// resource_registry:
	//   My::Server: server.yaml
	//   resources:
	//     db_*:
	//       restricted_actions: [replace]
}
