# shellcheck shell=bash
# Where the lab keeps its state, its ports, and how its scripts talk.

LAB_SRC=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
LAB_DIR=$(realpath -m "${LAB_DIR:-/var/tmp/stoker-lab}")
LAB_CACHE=$(realpath -m "${LAB_CACHE:-/var/cache/stoker-lab}")
export LAB_SRC LAB_DIR LAB_CACHE LAB_NODES=${LAB_NODES:-fake} PATH=$PATH:/usr/sbin:/sbin

export KEYSTONE_PORT=15000 HEAT_PORT=18004 CFN_PORT=18000 NEUTRON_PORT=19696
export GLANCE_PORT=19292 NOVA_PORT=18774 PLACEMENT_PORT=18778 CINDER_PORT=18776
export BARBICAN_PORT=19311 OCTAVIA_PORT=19876 MAGNUM_PORT=19511 DISCOVERY_PORT=12379
export DB_PORT=13306 MQ_PORT=15673 MQ_DIST_PORT=25673 EPMD_PORT=14369 CACHE_PORT=21211

say() { printf '[%3ds] %s\n' "$SECONDS" "$*" >&2; }

die() {
    say "error: $*"
    exit 1
}

# lock_lab keeps a second up.sh or down.sh waiting until this one ends.
lock_lab() {
    exec 9>"$LAB_DIR/lock"
    flock 9
}

# logged FILE COMMAND... sends the command's output to the file, and dies with its end on a failure.
logged() {
    local log=$1 status
    shift
    set +e # inside a condition, the subshell's -e would have no effect
    (set -e; "$@") >"$log" 2>&1
    status=$?
    set -e
    ((status == 0)) || { tail -n 15 "$log" >&2; die "see $log"; }
}
