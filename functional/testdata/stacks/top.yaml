heat_template_version: queens
parameters:
  greeting: {type: string, default: from the template}
  cidr: {type: string, default: 10.0.0.0/24}
  gateway: {type: string, default: 10.0.0.1}
resources:
  middle:
    type: Test::Middle
    properties:
      cidr: {get_param: cidr}
      gateway: {get_param: gateway}
outputs:
  greeting: {value: {get_param: greeting}}
  text: {value: {get_attr: [middle, text]}}
