heat_template_version: newton
parameters:
  name: {type: string}
  image: {type: string}
  network: {type: string}
  groups: {type: comma_delimited_list}
  zone: {type: string}
  password: {type: string, hidden: true}
resources:
  server:
    type: OS::Nova::Server
    properties:
      name: {get_param: name}
      image: {get_param: image}
      flavor: m1.small
      availability_zone: {get_param: zone}
      security_groups: {get_param: groups}
      networks: [{network: {get_param: network}}]
      user_data:
        str_replace:
          template: {get_file: boot.txt}
          params: {$PASSWORD: {get_param: password}}
outputs:
  address:
    value: {get_attr: [server, networks, {get_param: network}, 0]}
