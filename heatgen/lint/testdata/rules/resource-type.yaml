heat_template_version: wallaby
resources:
  server: {type: OS::Nova::Sever}
  cluster: {type: cluster.yml}
