#!/bin/bash
# boot.sh NAME NETWORK-NAMESPACE becomes the node whose disk is in the current folder.
# It runs in a mount namespace of its own.
set -euo pipefail
name=$1 network=$2

# The node's cgroup root is below the lab's own in every hierarchy, so limits on the lab hold for it.
: >cgroups
memberships=$(</proc/self/cgroup)
while IFS=: read -r _ controller path; do
    controller=${controller#name=}
    parent=/sys/fs/cgroup/${controller:-unified}${path%/}
    [[ -d $parent ]] || continue
    group=$parent/stoker-lab/$name
    echo "$group" >>cgroups
    mkdir -p "$group"
    case ,$controller, in
    *,cpuset,*)
        for file in {stoker-lab,"stoker-lab/$name"}/cpuset.{cpus,mems}; do cat "$parent/${file##*/}" >"$parent/$file"; done
        ;;
    *,cpu,*) echo 4096 >"$parent/stoker-lab/cpu.shares" ;; # etcd loses its leader when it starves
    *,memory,*) echo 3G >"$group/memory.limit_in_bytes" ;;
    *,pids,*) echo 4000 >"$group/pids.max" ;;
    esac
    echo $$ >"$group/cgroup.procs"
done <<<"$memberships"

mount -t overlay overlay -o lowerdir=lower,upperdir=upper,workdir=work root
mkdir -p /run/systemd
mount -t tmpfs tmpfs /run/systemd

export SYSTEMD_NSPAWN_API_VFS_WRITABLE=network SYSTEMD_NSPAWN_UNIFIED_HIERARCHY=0
# runc needs the system calls of the filter.
exec systemd-nspawn --quiet --directory=root --machine="$name" --register=no --keep-unit --console=pipe \
    --network-namespace-path="$network" --resolv-conf=off --timezone=off --link-journal=no \
    --capability=CAP_NET_ADMIN,CAP_IPC_LOCK --drop-capability=CAP_SYS_MODULE,CAP_SYS_TIME,CAP_SYS_RAWIO \
    --system-call-filter='@keyring bpf' \
    --bind="$PWD/var-lib:/var/lib" --bind-ro="$PWD/seed:/var/lib/cloud/seed/nocloud" /usr/local/sbin/lab-init
