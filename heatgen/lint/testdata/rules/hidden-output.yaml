heat_template_version: wallaby
parameters:
  password: {type: string, hidden: true}
outputs:
  login:
    value: {list_join: [":", [admin, {get_param: password}]]}
