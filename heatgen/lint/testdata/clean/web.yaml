heat_template_version: 2021-04-16
description: Uses most of the language, and has no fault under any value of its parameters.

parameter_groups:
  - label: Servers
    parameters: [image, count]

parameters:
  image: {type: string, constraints: [{custom_constraint: glance.image}]}
  count: {type: number, default: 2, constraints: [{range: {min: 1}}, {modulo: {step: 2, offset: 0}}]}
  tier: {type: string, default: test, constraints: [{allowed_values: [test, production]}]}
  ports: {type: comma_delimited_list, default: "80,443"}
  extra_cidr: {type: string, default: ""}
  settings: {type: json, default: {zone: nova}}
  password:
    type: string
    hidden: true
    constraints: [{allowed_pattern: '(?=.*\d)(?=.*[a-z]).{8,}'}]

conditions:
  production: {equals: [{get_param: tier}, production]}
  has_extra: {not: {equals: [{get_param: extra_cidr}, ""]}}
  exposed: {and: [production, {contains: ["443", {get_param: ports}]}]}

resources:
  network:
    type: OS::Quantum::Net
    properties: &named
      name: {list_join: ["-", [{get_param: "OS::stack_name"}, {get_param: tier}]]}
  subnet:
    type: OS::Neutron::Subnet
    properties:
      <<: *named
      network: {get_resource: network}
      cidr: 10.0.0.0/24
      enable_dhcp: yes
      dns_nameservers: {if: [production, [192.0.2.53], []]}
  extra:
    type: OS::Neutron::Subnet
    condition: has_extra
    properties: {network: {get_resource: network}, cidr: {get_param: extra_cidr}}
  group:
    type: OS::Neutron::SecurityGroup
    properties:
      rules:
        repeat:
          for_each: {<port>: {get_param: ports}}
          template: {protocol: tcp, port_range_min: <port>, port_range_max: <port>}
  servers:
    type: OS::Heat::ResourceGroup
    depends_on: [subnet, extra]
    properties:
      count: {get_param: count}
      resource_def:
        type: lib/server.yaml
        properties:
          name: web-%index%
          image: {get_param: image}
          network: {get_resource: network}
          groups: [{get_resource: group}]
          zone: {get_param: [settings, zone]}
          password: {get_param: password}
  address:
    type: OS::Neutron::FloatingIP
    condition: exposed
    properties: {floating_network: public}

outputs:
  addresses:
    value: {get_attr: [servers, address]}
  first:
    value:
      yaql: {expression: "$.data.where($ != null).first()", data: {get_attr: [servers, address]}}
  url:
    condition: exposed
    value: {make_url: {scheme: https, host: {get_attr: [address, floating_ip_address]}, port: 443}}
  fingerprint:
    value: {digest: [sha256, {get_param: password}]}
