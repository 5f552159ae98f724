heat_template_version: wallaby
outputs:
  text: {value: not so random}
