heat_template_version: wallaby
resources:
  network:
    type: OS::Neutron::Net
    depends_on: port
  port:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: network}
