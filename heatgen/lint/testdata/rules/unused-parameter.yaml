heat_template_version: wallaby
parameters:
  key_name: {type: string}
