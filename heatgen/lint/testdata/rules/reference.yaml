heat_template_version: wallaby
resources:
  network: {type: OS::Neutron::Net}
  port:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: netwrok}
      name: {get_param: network}
