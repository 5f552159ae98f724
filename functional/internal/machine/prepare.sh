#!/bin/bash
# prepare.sh IMAGE DISTRO makes a node's disk in the current folder, which holds seed/ and upper/.
# It runs in mount and network namespaces of its own.
set -euo pipefail
image=$(realpath "$1") distro=$2

# Ignition writes to the root file system before it boots, as it does from Flatcar's initramfs.
ignite() {
    local stage
    mount -t tmpfs tmpfs root/run
    mount --rbind /dev root/dev
    mount -t proc proc root/proc
    mkdir root/run/sysroot
    mount --bind root root/run/sysroot
    mount --bind -o ro root/usr root/run/sysroot/usr
    cp seed/user-data root/run/config.ign
    for stage in fetch-offline files; do
        # A failure prints the whole configuration, with its secrets.
        IGNITION_CONFIG_FILE=/run/config.ign chroot root /usr/lib/dracut/modules.d/30ignition/ignition \
            -platform file -stage "$stage" -root /run/sysroot -config-cache /run/cache.json -state-file /run/state \
            -log-to-stdout >>console.log 2>&1 || { echo "Ignition failed, see $PWD/console.log" && exit 1; }
    done
}

mkdir work root
ln -s "$image/$distro" lower
mount -t overlay overlay -o lowerdir=lower,upperdir=upper,workdir=work root
[[ $distro != flatcar ]] || ignite

# containerd cannot stack its overlays on another, so /var/lib is a plain folder.
cp -a root/var/lib var-lib
# Nodes share the image layers, which containerd never changes, but not its databases.
link=()
[[ $(stat -Lc %d "$image/containerd") != "$(stat -c %d .)" ]] || link=(--link)
cp -a "${link[@]}" "$image/containerd/." var-lib/containerd
for database in var-lib/containerd/*/*.db; do
    cp --remove-destination "$image/${database#var-lib/}" "$database"
done
