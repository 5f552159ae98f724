heat_template_version: wallaby
resources:
  network:
    type: OS::Neutron::Net
    properties:
      name: {list_join: ["-", [web, 1]]}
outputs:
  joined:
    value: {"Fn::Join": ["-", [a, b]]}
