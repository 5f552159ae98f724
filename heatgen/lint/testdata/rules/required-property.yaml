heat_template_version: wallaby
resources:
  subnet:
    type: OS::Neutron::Subnet
    properties:
      cidr: 10.0.0.0/24
