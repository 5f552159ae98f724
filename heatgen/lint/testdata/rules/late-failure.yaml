heat_template_version: wallaby
resources:
  volumes:
    type: OS::Heat::ResourceGroup
    properties:
      resource_def:
        type: OS::Cinder::Volume
        properties: {size: 0}
outputs:
  volumes:
    value: {get_resource: volume}
