heat_template_version: queens

description: The servers of a cluster's workers, named by serial number.

parameters:
  server_group:
    type: string
    description: The server group that places the servers.
  nodes:
    type: json
    description: The port, address and volumes of each server.

resources:
  "0":
    type: OS::Nova::Server
    properties:
      name: web-node-0
      image: ubuntu
      image_update_policy: REPLACE
      flavor: m1.medium
      flavor_update_policy: REPLACE
      networks:
        - port: {get_param: [nodes, "0", port]}
      scheduler_hints:
        group: {get_param: server_group}
      user_data_format: RAW
      user_data_update_policy: IGNORE
      user_data: ""

outputs:
  refs_map:
    description: The id of each server, by serial number.
    value:
      "0": {get_resource: "0"}
