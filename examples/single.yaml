# One master and no load balancer. Every node has a floating IP, and the master's is the API's address.
#
#   stoker cluster create dev --cluster-template examples/single.yaml --node-count 1 --wait
name: single
image_id: ubuntu
flavor_id: m1.medium
external_network_id: public
master_lb_enabled: false
floating_ip_enabled: true
