# Load balancers from Octavia's OVN provider, which needs no amphora servers.
# OVN cannot filter callers, so the masters' security group enforces the allow-list.
#
#   stoker cluster create web --cluster-template examples/ovn.yaml --master-count 3 --node-count 3 --wait
name: ovn
image_id: ubuntu
flavor_id: m1.medium
external_network_id: public
master_lb_enabled: true
floating_ip_enabled: false
labels:
  octavia_provider: ovn
  master_lb_floating_ip_enabled: true
  # Put your own ranges here.
  master_lb_allowed_cidrs:
    - 198.51.100.0/24
    - 203.0.113.0/24
