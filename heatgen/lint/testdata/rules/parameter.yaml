heat_template_version: wallaby
parameters:
  count:
    type: integer
  name:
    type: string
    constraints:
      - range: {min: 1}
outputs:
  both:
    value: [{get_param: count}, {get_param: name}]
