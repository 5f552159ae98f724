heat_template_version: wallaby
resources:
  fleet:
    type: OS::Heat::ResourceGroup
    properties:
      count: 1000000000
      resource_def: {type: OS::Heat::None}
