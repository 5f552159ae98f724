heat_template_version: wallaby
resources:
  network: {type: OS::Neutron::Net}
  network: {type: OS::Neutron::Router}
