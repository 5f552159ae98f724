heat_template_version: wallaby
resources:
  network: {type: OS::Neutron::Net}
