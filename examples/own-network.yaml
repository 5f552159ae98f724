# A private cluster on a network that you already have. Nothing gets a floating IP,
# so the API can be reached only from that network and from those routed to it.
#
#   stoker cluster create web --cluster-template examples/own-network.yaml --master-count 3 --node-count 3 --wait
name: own-network
image_id: ubuntu
flavor_id: m1.medium
fixed_network: private
fixed_subnet: private-subnet
master_lb_enabled: true
floating_ip_enabled: false
labels:
  # The nodes' subnet, pods and Services each need a range of their own.
  flannel_network_cidr: 172.20.0.0/16
  service_cluster_ip_range: 172.21.0.0/16
