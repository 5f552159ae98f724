# Three masters behind Octavia load balancers for the API and etcd.
#
#   stoker cluster create web --cluster-template examples/ha.yaml --master-count 3 --node-count 3 --wait
#
# The API is open to everyone. To limit it, add:
#   --merge-labels --labels master_lb_allowed_cidrs=203.0.113.0/24
name: ha
image_id: ubuntu
flavor_id: m1.medium
master_flavor_id: m1.medium
external_network_id: public
master_lb_enabled: true
# The API gets a floating IP, and the nodes get none.
floating_ip_enabled: false
labels:
  master_lb_floating_ip_enabled: true
