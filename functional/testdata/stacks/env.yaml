resource_registry:
  Test::Middle: nested/middle.yaml
parameters:
  greeting: from the environment
