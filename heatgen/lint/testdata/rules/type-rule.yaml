heat_template_version: wallaby
resources:
  server:
    type: OS::Nova::Server
    properties:
      flavor: m1.small
      image: ubuntu
      security_groups: [web]
      networks:
        - port: web-port
