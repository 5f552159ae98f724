#!/bin/bash
# Takes one cluster through its life in the lab. Where the lab cannot run, it shows what needs no cloud.
set -euo pipefail
cd "$(dirname "$0")/.."
export PATH=$PWD/bin:$PATH

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

cluster=(demo --cluster-template examples/ha.yaml --master-count 3 --node-count 3
    --merge-labels --labels master_lb_allowed_cidrs=203.0.113.0/24)
rendered=bin/demo

show stoker cluster render "${cluster[@]}" --output-dir $rendered
show stoker stack validate -e $rendered/environment.yaml -e $rendered/parameters.yaml $rendered/cluster.yaml

if ! reasons=$(functional/lab/up.sh check); then
    printf '\nThe stacks are rendered and valid. The demo stops here, because the lab cannot run:\n%s\n' "$reasons"
    exit
fi
printf '\nStarting a private OpenStack. The first start takes some minutes.\n'
OS_CLIENT_CONFIG_FILE=$(functional/lab/up.sh)
for variable in "${!OS_@}"; do # An openrc of a real cloud must not steer the demo.
    [[ $variable == OS_CLIENT_CONFIG_FILE ]] || unset "$variable"
done
export OS_CLIENT_CONFIG_FILE OS_CLOUD=lab

if stoker cluster show demo -c status >/dev/null 2>&1; then # left by a demo that was cut off
    show stoker cluster delete demo --wait
fi
show stoker cluster create "${cluster[@]}" --wait
show stoker cluster list
show stoker cluster show demo
show stoker cluster update demo add labels/master_lb_allowed_cidrs=198.51.100.0/24 --wait
show /usr/bin/openstack loadbalancer listener show demo-api -c protocol_port -c allowed_cidrs
show stoker cluster delete demo --wait

cat <<END

The lab's servers never boot, so the cluster's health was UNKNOWN; docs/lab.md says how to boot real ones.
The lab is still running, until \`make lab-down\`. To use it:
  export OS_CLIENT_CONFIG_FILE=$OS_CLIENT_CONFIG_FILE OS_CLOUD=lab
END
