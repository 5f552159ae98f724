resource_registry:
  Test::Middle: nested/middle.yaml
parameter_defaults:
  greeting: from the environment
