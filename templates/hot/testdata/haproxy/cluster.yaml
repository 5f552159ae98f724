heat_template_version: queens

description: A Kubernetes cluster. Change it with stoker, which writes this template from the parameter cluster_spec.

parameters:
  # stoker: disable=unused-parameter
  cluster_spec:
    type: string
    description: The record of the cluster, in JSON.
  ca_keys_url:
    type: string
    description: Where new masters fetch the certificate authorities.
    default: ""
    hidden: true
  join_credential:
    type: string
    description: The short-lived credential with which new nodes join.
    default: ""
    hidden: true

resources:
  network:
    type: OS::Neutron::Net
    properties:
      name: web

  subnet:
    type: OS::Neutron::Subnet
    properties:
      name: web
      network: {get_resource: network}
      cidr: "10.0.0.0/24"
      gateway_ip: "10.0.0.1"
      allocation_pools:
        - start: "10.0.0.3"
          end: "10.0.0.254"

  router:
    type: OS::Neutron::Router
    properties:
      name: web
      external_gateway_info:
        network: public

  router_interface:
    type: OS::Neutron::RouterInterface
    properties:
      router: {get_resource: router}
      subnet: {get_resource: subnet}

  cluster_security_group:
    type: OS::Neutron::SecurityGroup
    properties:
      name: web-cluster
      description: All traffic between nodes except etcd's, and SSH and ICMP from anywhere
      rules:
        - protocol: tcp
          port_range_min: 1
          port_range_max: 2378
          remote_mode: remote_group_id
        - protocol: tcp
          port_range_min: 2381
          port_range_max: 65535
          remote_mode: remote_group_id
        - protocol: udp
          remote_mode: remote_group_id
        - protocol: "4"
          remote_mode: remote_group_id
        - protocol: tcp
          port_range_min: 22
          port_range_max: 22
          remote_ip_prefix: "0.0.0.0/0"
        - protocol: icmp
          remote_ip_prefix: "0.0.0.0/0"

  masters_security_group:
    type: OS::Neutron::SecurityGroup
    properties:
      name: web-masters
      description: The Kubernetes API and etcd
      rules:
        - protocol: tcp
          port_range_min: 2380
          port_range_max: 2380
          remote_mode: remote_group_id
        - protocol: "112"
          remote_mode: remote_group_id

  allow_8443_from_subnet:
    type: OS::Neutron::SecurityGroupRule
    properties:
      security_group: {get_resource: masters_security_group}
      protocol: tcp
      port_range_min: 8443
      port_range_max: 8443
      remote_ip_prefix: "10.0.0.0/24"

  allow_443_from_subnet:
    type: OS::Neutron::SecurityGroupRule
    properties:
      security_group: {get_resource: masters_security_group}
      protocol: tcp
      port_range_min: 443
      port_range_max: 443
      remote_ip_prefix: "10.0.0.0/24"

  allow_2379_from_subnet:
    type: OS::Neutron::SecurityGroupRule
    properties:
      security_group: {get_resource: masters_security_group}
      protocol: tcp
      port_range_min: 2379
      port_range_max: 2379
      remote_ip_prefix: "10.0.0.0/24"

  allow_6443_from_subnet:
    type: OS::Neutron::SecurityGroupRule
    properties:
      security_group: {get_resource: masters_security_group}
      protocol: tcp
      port_range_min: 6443
      port_range_max: 6443
      remote_ip_prefix: "10.0.0.0/24"

  allow_8404_from_subnet:
    type: OS::Neutron::SecurityGroupRule
    properties:
      security_group: {get_resource: masters_security_group}
      protocol: tcp
      port_range_min: 8404
      port_range_max: 8404
      remote_ip_prefix: "10.0.0.0/24"

  allow_8443_from_203_0_113_0_24:
    type: OS::Neutron::SecurityGroupRule
    properties:
      security_group: {get_resource: masters_security_group}
      protocol: tcp
      port_range_min: 8443
      port_range_max: 8443
      remote_ip_prefix: "203.0.113.0/24"

  allow_443_from_203_0_113_0_24:
    type: OS::Neutron::SecurityGroupRule
    properties:
      security_group: {get_resource: masters_security_group}
      protocol: tcp
      port_range_min: 443
      port_range_max: 443
      remote_ip_prefix: "203.0.113.0/24"

  allow_2379_from_203_0_113_0_24:
    type: OS::Neutron::SecurityGroupRule
    properties:
      security_group: {get_resource: masters_security_group}
      protocol: tcp
      port_range_min: 2379
      port_range_max: 2379
      remote_ip_prefix: "203.0.113.0/24"

  workers_security_group:
    type: OS::Neutron::SecurityGroup
    properties:
      name: web-workers
      description: NodePort services
      rules:
        - protocol: tcp
          port_range_min: 30000
          port_range_max: 32767
          remote_ip_prefix: "0.0.0.0/0"
        - protocol: udp
          port_range_min: 30000
          port_range_max: 32767
          remote_ip_prefix: "0.0.0.0/0"

  api_vip:
    type: OS::Neutron::Port
    properties:
      name: web-api
      network: {get_resource: network}
      fixed_ips:
        - subnet: {get_resource: subnet}
          ip_address: "10.0.0.2"
      security_groups:
        - {get_resource: masters_security_group}

  api_floating_ip:
    type: OS::Neutron::FloatingIP
    properties:
      floating_network: public

  api_floating_ip_association:
    type: OS::Neutron::FloatingIPAssociation
    depends_on: [router_interface]
    properties:
      floatingip_id: {get_resource: api_floating_ip}
      port_id: {get_resource: api_vip}

  master_0_port:
    type: OS::Neutron::Port
    properties:
      name: web-master-0
      network: {get_resource: network}
      fixed_ips:
        - subnet: {get_resource: subnet}
      security_groups:
        - {get_resource: cluster_security_group}
        - {get_resource: masters_security_group}
      allowed_address_pairs:
        - ip_address: "10.0.0.2"

  master_1_port:
    type: OS::Neutron::Port
    properties:
      name: web-master-1
      network: {get_resource: network}
      fixed_ips:
        - subnet: {get_resource: subnet}
      security_groups:
        - {get_resource: cluster_security_group}
        - {get_resource: masters_security_group}
      allowed_address_pairs:
        - ip_address: "10.0.0.2"

  master_2_port:
    type: OS::Neutron::Port
    properties:
      name: web-master-2
      network: {get_resource: network}
      fixed_ips:
        - subnet: {get_resource: subnet}
      security_groups:
        - {get_resource: cluster_security_group}
        - {get_resource: masters_security_group}
      allowed_address_pairs:
        - ip_address: "10.0.0.2"

  worker_0_port:
    type: OS::Neutron::Port
    properties:
      name: web-node-0
      network: {get_resource: network}
      fixed_ips:
        - subnet: {get_resource: subnet}
      security_groups:
        - {get_resource: cluster_security_group}
        - {get_resource: workers_security_group}

  masters_handle_1:
    type: OS::Heat::WaitConditionHandle
    properties:
      signal_transport: TOKEN_SIGNAL

  masters_wait_1:
    type: OS::Heat::WaitCondition
    properties:
      handle: {get_resource: masters_handle_1}
      count: 3
      timeout: 3600

  masters_server_group:
    type: OS::Nova::ServerGroup
    properties:
      name: web-masters
      policies: [soft-anti-affinity]

  master_0:
    type: OS::Nova::Server
    depends_on: [router_interface]
    properties:
      name: web-master-0
      image: ubuntu
      image_update_policy: REPLACE
      flavor: m1.large
      flavor_update_policy: REPLACE
      networks:
        - port: {get_resource: master_0_port}
      scheduler_hints:
        group: {get_resource: masters_server_group}
      user_data_format: RAW
      user_data_update_policy: IGNORE
      user_data:
        str_replace:
          template: {get_file: master.user-data}
          params:
            "@@API_ADDRESS@@": "10.0.0.2"
            "@@API_PUBLIC_ADDRESS@@": {get_attr: [api_floating_ip, floating_ip_address]}
            "@@BOOTSTRAP@@": init
            "@@ETCD_ADDRESS@@": ""
            "@@JOIN_CREDENTIAL@@": {get_param: join_credential}
            "@@KEYS@@": ""
            "@@KEYS_TOKEN@@": {get_attr: [masters_handle_1, token]}
            "@@KEYS_URL@@": {get_param: ca_keys_url}
            "@@MASTER_ADDRESSES@@":
              list_join:
                - ","
                - - {get_attr: [master_0_port, fixed_ips, 0, ip_address]}
                  - {get_attr: [master_1_port, fixed_ips, 0, ip_address]}
                  - {get_attr: [master_2_port, fixed_ips, 0, ip_address]}
            "@@NODE_ADDRESS@@": {get_attr: [master_0_port, fixed_ips, 0, ip_address]}
            "@@NODE_NAME@@": web-master-0
            "@@NODE_PUBLIC_ADDRESS@@": ""
            "@@SIGNAL_TOKEN@@": {get_attr: [masters_handle_1, token]}
            "@@SIGNAL_URL@@": {get_attr: [masters_handle_1, endpoint]}
            "@@SUBNET_CIDR@@": "10.0.0.0/24"

  master_1:
    type: OS::Nova::Server
    depends_on: [router_interface]
    properties:
      name: web-master-1
      image: ubuntu
      image_update_policy: REPLACE
      flavor: m1.large
      flavor_update_policy: REPLACE
      networks:
        - port: {get_resource: master_1_port}
      scheduler_hints:
        group: {get_resource: masters_server_group}
      user_data_format: RAW
      user_data_update_policy: IGNORE
      user_data:
        str_replace:
          template: {get_file: master.user-data}
          params:
            "@@API_ADDRESS@@": "10.0.0.2"
            "@@API_PUBLIC_ADDRESS@@": {get_attr: [api_floating_ip, floating_ip_address]}
            "@@BOOTSTRAP@@": join
            "@@ETCD_ADDRESS@@": ""
            "@@JOIN_CREDENTIAL@@": {get_param: join_credential}
            "@@KEYS@@": ""
            "@@KEYS_TOKEN@@": {get_attr: [masters_handle_1, token]}
            "@@KEYS_URL@@": {get_param: ca_keys_url}
            "@@MASTER_ADDRESSES@@":
              list_join:
                - ","
                - - {get_attr: [master_0_port, fixed_ips, 0, ip_address]}
                  - {get_attr: [master_1_port, fixed_ips, 0, ip_address]}
                  - {get_attr: [master_2_port, fixed_ips, 0, ip_address]}
            "@@NODE_ADDRESS@@": {get_attr: [master_1_port, fixed_ips, 0, ip_address]}
            "@@NODE_NAME@@": web-master-1
            "@@NODE_PUBLIC_ADDRESS@@": ""
            "@@SIGNAL_TOKEN@@": {get_attr: [masters_handle_1, token]}
            "@@SIGNAL_URL@@": {get_attr: [masters_handle_1, endpoint]}
            "@@SUBNET_CIDR@@": "10.0.0.0/24"

  master_2:
    type: OS::Nova::Server
    depends_on: [router_interface]
    properties:
      name: web-master-2
      image: ubuntu
      image_update_policy: REPLACE
      flavor: m1.large
      flavor_update_policy: REPLACE
      networks:
        - port: {get_resource: master_2_port}
      scheduler_hints:
        group: {get_resource: masters_server_group}
      user_data_format: RAW
      user_data_update_policy: IGNORE
      user_data:
        str_replace:
          template: {get_file: master.user-data}
          params:
            "@@API_ADDRESS@@": "10.0.0.2"
            "@@API_PUBLIC_ADDRESS@@": {get_attr: [api_floating_ip, floating_ip_address]}
            "@@BOOTSTRAP@@": join
            "@@ETCD_ADDRESS@@": ""
            "@@JOIN_CREDENTIAL@@": {get_param: join_credential}
            "@@KEYS@@": ""
            "@@KEYS_TOKEN@@": {get_attr: [masters_handle_1, token]}
            "@@KEYS_URL@@": {get_param: ca_keys_url}
            "@@MASTER_ADDRESSES@@":
              list_join:
                - ","
                - - {get_attr: [master_0_port, fixed_ips, 0, ip_address]}
                  - {get_attr: [master_1_port, fixed_ips, 0, ip_address]}
                  - {get_attr: [master_2_port, fixed_ips, 0, ip_address]}
            "@@NODE_ADDRESS@@": {get_attr: [master_2_port, fixed_ips, 0, ip_address]}
            "@@NODE_NAME@@": web-master-2
            "@@NODE_PUBLIC_ADDRESS@@": ""
            "@@SIGNAL_TOKEN@@": {get_attr: [masters_handle_1, token]}
            "@@SIGNAL_URL@@": {get_attr: [masters_handle_1, endpoint]}
            "@@SUBNET_CIDR@@": "10.0.0.0/24"

  workers_server_group:
    type: OS::Nova::ServerGroup
    properties:
      name: web-workers
      policies: [soft-anti-affinity]

  workers_handle_1:
    type: OS::Heat::WaitConditionHandle
    properties:
      signal_transport: TOKEN_SIGNAL

  workers_wait_1:
    type: OS::Heat::WaitCondition
    properties:
      handle: {get_resource: workers_handle_1}
      count: 1
      timeout: 3600

  kube_minions:
    type: kube_minions.yaml
    depends_on: [router_interface]
    properties:
      nodes:
        "0":
          address: {get_attr: [worker_0_port, fixed_ips, 0, ip_address]}
          port: {get_resource: worker_0_port}
      server_group: {get_resource: workers_server_group}
      user_data:
        str_replace:
          template: {get_file: worker.user-data}
          params:
            "@@API_ADDRESS@@": "10.0.0.2"
            "@@API_PUBLIC_ADDRESS@@": {get_attr: [api_floating_ip, floating_ip_address]}
            "@@JOIN_CREDENTIAL@@": {get_param: join_credential}
            "@@SIGNAL_TOKEN@@": {get_attr: [workers_handle_1, token]}
            "@@SIGNAL_URL@@": {get_attr: [workers_handle_1, endpoint]}
            "@@SUBNET_CIDR@@": "10.0.0.0/24"

outputs:
  api_address:
    description: Where users reach the Kubernetes API.
    value:
      make_url:
        scheme: https
        host: {get_attr: [api_floating_ip, floating_ip_address]}
        port: 8443
  api_private_address:
    description: Where nodes reach the Kubernetes API.
    value: {make_url: {scheme: https, host: "10.0.0.2", port: 8443}}
  master_addresses:
    description: The address of each master.
    value:
      - {get_attr: [master_0_port, fixed_ips, 0, ip_address]}
      - {get_attr: [master_1_port, fixed_ips, 0, ip_address]}
      - {get_attr: [master_2_port, fixed_ips, 0, ip_address]}
  node_addresses:
    description: The address of each worker.
    value:
      - {get_attr: [worker_0_port, fixed_ips, 0, ip_address]}
  listener_ids:
    description: The Octavia listeners.
    value: []
