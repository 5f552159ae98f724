heat_template_version: wallaby
resources:
  port:
    type: OS::Neutron::Port
    properties:
      network: !Ref network
