resource_registry:
  OS::Heat::RandomString: provider.nested.yaml
