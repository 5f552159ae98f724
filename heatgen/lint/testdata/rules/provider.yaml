heat_template_version: wallaby
resources:
  password: {type: OS::Heat::RandomString}
