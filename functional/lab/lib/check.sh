# shellcheck shell=bash
# Finds out whether this machine can run the lab.

# obstacles prints one line for each reason why the lab cannot run here.
obstacles() {
    local system memory port
    [[ $(uname -s) == Linux ]] || { echo "the lab needs Debian 12, and this is $(uname -s)"; return; }
    # shellcheck source=/dev/null
    system=$(. /etc/os-release && echo "$ID ${VERSION_ID:-}")
    [[ $system == "debian 12" ]] || echo "the lab needs Debian 12 for its OpenStack packages, and this is $system"
    ((EUID == 0)) || echo "the lab needs root, to install Debian's OpenStack packages"
    command -v go >/dev/null || echo "the lab needs Go on the PATH"
    memory=$(awk '$1 == "MemTotal:" { print int($2 / 1024) }' /proc/meminfo)
    ((memory >= 5000)) || echo "the lab needs 5000 MiB of memory, and this machine has $memory"
    ((EUID == 0)) || return 0
    [[ ! -e $LAB_DIR || -O $LAB_DIR ]] || echo "$LAB_DIR belongs to another user; set LAB_DIR"
    [[ $LAB_DIR =~ ^[[:alnum:]/._-]{1,70}$ ]] ||
        echo "LAB_DIR may hold only letters, digits and /._-, at most 70, since it becomes part of socket paths"
    for port in mariadb:$DB_PORT keystone:$KEYSTONE_PORT; do
        if listens "${port#*:}" && [[ -z $(members "${port%:*}") ]]; then
            echo "port ${port#*:} is taken; if a lab with another LAB_DIR runs, stop it with down.sh"
        fi
    done
    case $LAB_NODES in
    real) node_obstacles ;;
    fake) ;;
    *) echo "LAB_NODES is real or fake, not $LAB_NODES" ;;
    esac
}

# node_obstacles prints one line for each reason why real nodes cannot run here.
node_obstacles() {
    local memory
    [[ $(uname -m) == x86_64 ]] || echo "real nodes need x86_64, and this is $(uname -m)"
    [[ -d /sys/fs/cgroup/systemd && -d /sys/fs/cgroup/memory ]] ||
        echo "real nodes need cgroup v1; boot the host with systemd.unified_cgroup_hierarchy=0"
    [[ -w /sys/fs/cgroup/memory || ! -d /sys/fs/cgroup/memory ]] || echo "real nodes need to write to /sys/fs/cgroup"
    unshare --mount --net --pid --fork true 2>/dev/null || echo "real nodes need the right to make mount, network and pid namespaces"
    grep -qw overlay /proc/filesystems || echo "real nodes need overlayfs; run modprobe overlay"
    [[ -d /proc/sys/net/bridge ]] || echo "real nodes need netfilter on bridges; run modprobe br_netfilter"
    [[ $(stat -fc %T "$LAB_DIR" 2>/dev/null || stat -fc %T "${LAB_DIR%/*}/" 2>/dev/null) != overlayfs ]] ||
        echo "real nodes need a LAB_DIR that is not on overlayfs"
    command -v micromamba >/dev/null || compgen -G "$LAB_CACHE/kubernetes-*.done" >/dev/null ||
        echo "real nodes need micromamba on the PATH, to get Kubernetes from conda-forge"
    memory=$(awk '$1 == "MemTotal:" { print int($2 / 1024) }' /proc/meminfo)
    ((memory >= 7500)) || echo "real nodes need 7500 MiB of memory, and this machine has $memory"
}
