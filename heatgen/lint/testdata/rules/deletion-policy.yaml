heat_template_version: wallaby
resources:
  network: {type: OS::Neutron::Net, deletion_policy: Snapshot}
  router: {type: OS::Neutron::Router, deletion_policy: Keep}
