heat_template_version: queens
parameters:
  seconds: {type: number, default: 0}
resources:
  sleeper:
    type: OS::Heat::TestResource
    properties:
      action_wait_secs: {create: {get_param: seconds}}
