heat_template_version: wallaby
resources:
  fleet:
    type: OS::Heat::ResourceGroup
    properties:
      count: 2000
      resource_def: {type: OS::Heat::None}
