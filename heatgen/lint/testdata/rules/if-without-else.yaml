heat_template_version: wallaby
conditions:
  named: false
resources:
  network:
    type: OS::Neutron::Net
    properties:
      name: {if: [named, private]}
