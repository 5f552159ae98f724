heat_template_version: 2013-05-23
parameters:
  names: {type: string, default: "a,b"}
resources:
  network:
    type: OS::Neutron::Net
    properties:
      name: {"Fn::Select": [1, {"Fn::Split": [",", {Ref: names}]}]}
  port:
    type: OS::Neutron::Port
    properties:
      network: {Ref: network}
      name: {"Fn::Replace": [{x: y}, {"Fn::Base64": {"Fn::Join": ["-", [x, z]]}}]}
