heat_template_version: wallaby
resources:
  database:
    type: https://templates.invalid/database.yaml
