heat_template_version: wallaby
parameters:
  restricted: {type: boolean, default: false}
resources:
  open:
    type: OS::Octavia::Listener
    condition: {not: {get_param: restricted}}
    properties: {loadbalancer: api, protocol: TCP, protocol_port: 6443}
  guarded:
    type: OS::Octavia::Listener
    condition: {get_param: restricted}
    properties: {loadbalancer: api, protocol: TCP, protocol_port: 6443, allowed_cidrs: [10.0.0.0/24]}
  pool:
    type: OS::Octavia::Pool
    properties:
      protocol: TCP
      lb_algorithm: ROUND_ROBIN
      listener: {if: [{get_param: restricted}, {get_resource: guarded}, {get_resource: open}]}
