# For a cloud without Octavia: HAProxy runs on the masters, and keepalived moves the VIP between them.
# The image must have both programs.
#
#   stoker cluster create web --cluster-template examples/haproxy.yaml --master-count 3 --node-count 3 --wait
name: haproxy
image_id: ubuntu
flavor_id: m1.medium
external_network_id: public
master_lb_enabled: true
floating_ip_enabled: false
labels:
  master_lb_provider: haproxy
  master_lb_floating_ip_enabled: true
