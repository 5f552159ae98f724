heat_template_version: queens
parameters:
  cidr: {type: string}
  gateway: {type: string}
resources:
  network: {type: OS::Neutron::Net}
  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: network}
      cidr: {get_param: cidr}
      gateway_ip: {get_param: gateway}
outputs:
  text: {value: {get_file: text.txt}}
