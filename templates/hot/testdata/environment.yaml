resource_registry:
  resources:
    "*_port":
      restricted_actions: [replace]
    "*_volume":
      restricted_actions: [replace]
    kube_minions:
      restricted_actions: [replace]
      "*":
        restricted_actions: [replace]
    master_*[0-9]:
      restricted_actions: [replace]
