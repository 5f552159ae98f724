heat_template_version: wallaby
resources:
  port:
    type: OS::Neutron::Port
    properties:
      network: private
      security_group: [default]
      fixed_ips:
        - ip_adress: 10.0.0.5
