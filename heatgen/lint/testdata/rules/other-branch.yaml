heat_template_version: wallaby
parameters:
  public: {type: boolean, default: true}
conditions:
  is_public: {get_param: public}
resources:
  address:
    type: OS::Neutron::FloatingIP
    condition: is_public
    properties: {floating_network: public}
outputs:
  address:
    value: {get_attr: [address, floating_ip_address]}
