heat_template_version: queens

description: A Kubernetes cluster. Change it with stoker, which writes this template from the parameter cluster_spec.

parameters:
  # stoker: disable=unused-parameter
  cluster_spec:
    type: string
    description: The record of the cluster, in JSON.
  master_lb_allowed_cidrs:
    type: comma_delimited_list
    description: Ranges that may reach the API and etcd, besides the cluster's subnet. Empty opens the API to all.
    default: []
  join_credential:
    type: string
    description: The short-lived credential with which new nodes join.
    default: ""
    hidden: true

conditions:
  allowed_cidrs_enabled: {not: {equals: [{get_param: master_lb_allowed_cidrs}, []]}}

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
        - start: "10.0.0.4"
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

  allow_6443_from_subnet:
    type: OS::Neutron::SecurityGroupRule
    properties:
      security_group: {get_resource: masters_security_group}
      protocol: tcp
      port_range_min: 6443
      port_range_max: 6443
      remote_ip_prefix: "10.0.0.0/24"

  allow_2379_from_subnet:
    type: OS::Neutron::SecurityGroupRule
    properties:
      security_group: {get_resource: masters_security_group}
      protocol: tcp
      port_range_min: 2379
      port_range_max: 2379
      remote_ip_prefix: "10.0.0.0/24"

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

  worker_1_port:
    type: OS::Neutron::Port
    properties:
      name: web-node-1
      network: {get_resource: network}
      fixed_ips:
        - subnet: {get_resource: subnet}
      security_groups:
        - {get_resource: cluster_security_group}
        - {get_resource: workers_security_group}

  api_loadbalancer:
    type: OS::Octavia::LoadBalancer
    properties:
      name: web-api
      provider: amphora
      vip_subnet: {get_resource: subnet}
      vip_address: "10.0.0.2"

  api_pool:
    type: OS::Octavia::Pool
    properties:
      name: web-api
      loadbalancer: {get_resource: api_loadbalancer}
      protocol: TCP
      lb_algorithm: ROUND_ROBIN

  api_listener:
    type: OS::Octavia::Listener
    properties:
      name: web-api
      loadbalancer: {get_resource: api_loadbalancer}
      protocol: TCP
      protocol_port: 6443
      default_pool: {get_resource: api_pool}
      allowed_cidrs:
        if:
          - allowed_cidrs_enabled
          - list_concat_unique:
              - {get_param: master_lb_allowed_cidrs}
              - ["10.0.0.0/24"]
          - []

  api_monitor:
    type: OS::Octavia::HealthMonitor
    properties:
      pool: {get_resource: api_pool}
      type: TCP
      delay: 5
      timeout: 5
      max_retries: 5

  master_0_api_member:
    type: OS::Octavia::PoolMember
    properties:
      pool: {get_resource: api_pool}
      address: {get_attr: [master_0_port, fixed_ips, 0, ip_address]}
      protocol_port: 6443
      subnet: {get_resource: subnet}

  etcd_loadbalancer:
    type: OS::Octavia::LoadBalancer
    depends_on: [api_loadbalancer]
    properties:
      name: web-etcd
      provider: amphora
      vip_subnet: {get_resource: subnet}
      vip_address: "10.0.0.3"

  etcd_pool:
    type: OS::Octavia::Pool
    properties:
      name: web-etcd
      loadbalancer: {get_resource: etcd_loadbalancer}
      protocol: TCP
      lb_algorithm: ROUND_ROBIN

  etcd_listener:
    type: OS::Octavia::Listener
    properties:
      name: web-etcd
      loadbalancer: {get_resource: etcd_loadbalancer}
      protocol: TCP
      protocol_port: 2379
      default_pool: {get_resource: etcd_pool}
      allowed_cidrs:
        if:
          - allowed_cidrs_enabled
          - list_concat_unique:
              - {get_param: master_lb_allowed_cidrs}
              - ["10.0.0.0/24"]
          - ["10.0.0.0/24"]

  etcd_monitor:
    type: OS::Octavia::HealthMonitor
    properties:
      pool: {get_resource: etcd_pool}
      type: TCP
      delay: 5
      timeout: 5
      max_retries: 5

  master_0_etcd_member:
    type: OS::Octavia::PoolMember
    properties:
      pool: {get_resource: etcd_pool}
      address: {get_attr: [master_0_port, fixed_ips, 0, ip_address]}
      protocol_port: 2379
      subnet: {get_resource: subnet}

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
      user_data: ""

  workers_server_group:
    type: OS::Nova::ServerGroup
    properties:
      name: web-workers
      policies: [soft-anti-affinity]

  workers_handle_2:
    type: OS::Heat::WaitConditionHandle
    properties:
      signal_transport: TOKEN_SIGNAL

  workers_wait_2:
    type: OS::Heat::WaitCondition
    properties:
      handle: {get_resource: workers_handle_2}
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
        "1":
          address: {get_attr: [worker_1_port, fixed_ips, 0, ip_address]}
          port: {get_resource: worker_1_port}
      server_group: {get_resource: workers_server_group}
      user_data:
        str_replace:
          template: {get_file: worker.user-data}
          params:
            "@@API_ADDRESS@@": "10.0.0.2"
            "@@API_PUBLIC_ADDRESS@@": ""
            "@@JOIN_CREDENTIAL@@": {get_param: join_credential}
            "@@SIGNAL_TOKEN@@": {get_attr: [workers_handle_2, token]}
            "@@SIGNAL_URL@@": {get_attr: [workers_handle_2, endpoint]}
            "@@SUBNET_CIDR@@": "10.0.0.0/24"

outputs:
  api_address:
    description: Where users reach the Kubernetes API.
    value: {make_url: {scheme: https, host: "10.0.0.2", port: 6443}}
  api_private_address:
    description: Where nodes reach the Kubernetes API.
    value: {make_url: {scheme: https, host: "10.0.0.2", port: 6443}}
  master_addresses:
    description: The address of each master.
    value:
      - {get_attr: [master_0_port, fixed_ips, 0, ip_address]}
  node_addresses:
    description: The address of each worker.
    value:
      - {get_attr: [worker_0_port, fixed_ips, 0, ip_address]}
      - {get_attr: [worker_1_port, fixed_ips, 0, ip_address]}
  listener_ids:
    description: The Octavia listeners.
    value:
      - {get_resource: api_listener}
      - {get_resource: etcd_listener}
