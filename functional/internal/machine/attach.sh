#!/bin/bash
# attach.sh LOOP-DEVICE VOLUME-ID does in a node what udev would do for a new virtio disk.
set -euo pipefail

IFS=: read -r major minor <"/sys/block/${1##*/}/dev"
[[ -e $1 ]] || mknod "$1" b "$major" "$minor"
mkdir -p /dev/disk/by-id
ln -sf "$1" "/dev/disk/by-id/virtio-${2:0:20}"
