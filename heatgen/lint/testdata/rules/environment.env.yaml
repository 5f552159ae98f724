parameter_defaults:
resource_registry:
  resources:
    network:
      hooks: pre_create
