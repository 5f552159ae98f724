heat_template_version: wallaby
parameters:
  size:
    type: number
    default: 0
    constraints:
      - range: {min: 1, max: 100}
outputs:
  size:
    value: {get_param: size}
