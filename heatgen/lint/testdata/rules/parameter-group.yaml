heat_template_version: wallaby
parameter_groups:
  - label: Server
    parameters: [flavour]
parameters:
  flavor: {type: string}
outputs:
  flavor:
    value: {get_param: flavor}
