heat_template_version: wallaby
resources:
  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: private
      cidr: 10.0.0.0/33
      ip_version: 5
      dns_nameservers: 192.0.2.53
