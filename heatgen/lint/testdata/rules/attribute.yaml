heat_template_version: wallaby
resources:
  address:
    type: OS::Neutron::FloatingIP
    properties: {floating_network: public}
outputs:
  address:
    value: {get_attr: [address, floating_ip_adress]}
