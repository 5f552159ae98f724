heat_template_version: queens

description: A load balancer for the Kubernetes API, with a floating IP.

parameters:
  fixed_subnet:
    type: string
    description: Name or id of the subnet of the VIP.
  protocol:
    type: string
    description: Protocol of the listener and the pool.
    default: TCP
    constraints:
      - allowed_values: [TCP, HTTP]
  port:
    type: number
    description: Port of the listener.
    default: 6443
  allowed_cidrs:
    type: comma_delimited_list
    description: Ranges that may connect. Empty lets everyone in.
    default: []
  octavia_provider:
    type: string
    description: Octavia provider. With ovn, allowed_cidrs must be empty.
    default: amphora
  octavia_lb_algorithm:
    type: string
    description: How the pool picks a member. The ovn provider needs SOURCE_IP_PORT.
    default: ROUND_ROBIN
  octavia_lb_healthcheck:
    type: boolean
    description: Whether the pool has a health monitor.
    default: true
  external_network:
    type: string
    description: Name or id of the network of the floating IP.

conditions:
  allowed_cidrs_enabled: {not: {equals: [{get_param: allowed_cidrs}, []]}}
  allowed_cidrs_disabled: {not: allowed_cidrs_enabled}
  octavia_lb_healthcheck_enabled: {get_param: octavia_lb_healthcheck}

resources:
  loadbalancer:
    type: Magnum::Optional::Neutron::LBaaS::LoadBalancer
    properties:
      provider: {get_param: octavia_provider}
      vip_subnet: {get_param: fixed_subnet}

  pool:
    type: Magnum::Optional::Neutron::LBaaS::Pool
    properties:
      loadbalancer: {get_resource: loadbalancer}
      protocol: {get_param: protocol}
      lb_algorithm: {get_param: octavia_lb_algorithm}

  listener:
    type: Magnum::Optional::Neutron::LBaaS::Listener
    condition: allowed_cidrs_disabled
    properties:
      loadbalancer: {get_resource: loadbalancer}
      protocol: {get_param: protocol}
      protocol_port: {get_param: port}
      default_pool: {get_resource: pool}

  listener_with_allowed_cidrs:
    type: Magnum::Optional::Neutron::LBaaS::Listener
    condition: allowed_cidrs_enabled
    properties:
      loadbalancer: {get_resource: loadbalancer}
      protocol: {get_param: protocol}
      protocol_port: {get_param: port}
      default_pool: {get_resource: pool}
      allowed_cidrs: {list_concat_unique: [{get_param: allowed_cidrs}]}

  monitor:
    type: Magnum::Optional::Neutron::LBaaS::HealthMonitor
    condition: octavia_lb_healthcheck_enabled
    properties:
      pool: {get_resource: pool}
      type: TCP
      delay: 5
      timeout: 5
      max_retries: 5

  floating:
    type: Magnum::Optional::Neutron::LBaaS::FloatingIP
    properties:
      floating_network: {get_param: external_network}
      port_id: {get_attr: [loadbalancer, vip_port_id]}

outputs:
  pool_id:
    description: The pool, for members to join.
    value: {get_resource: pool}
  address:
    description: The VIP.
    value: {get_attr: [loadbalancer, vip_address]}
  floating_address:
    description: The floating IP.
    value: {get_attr: [floating, floating_ip_address]}
