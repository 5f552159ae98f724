heat_template_version: queens
parameters:
  cidr: {type: string}
  gateway: {type: string}
resources:
  bottom:
    type: bottom.yaml
    properties:
      cidr: {get_param: cidr}
      gateway: {get_param: gateway}
outputs:
  text: {value: {get_attr: [bottom, text]}}
