heat_template_version: wallaby
outputs:
  address:
    description: Where to connect.
