#!/bin/bash
# Builds what real nodes boot from, and links it as $LAB_CACHE/node. Each part is kept
# under a checksum of its inputs, so a second run takes a second.
# shellcheck source-path=SCRIPTDIR
set -euo pipefail
here=$(dirname "$0")
. "$here/../lib/settings.sh"
. "$here/../lib/packages.sh"
. "$here/images.sh"

KUBE_VERSION=1.34.3
PACKAGES=(systemd systemd-sysv dbus cloud-init containerd runc containernetworking-plugins iptables nftables iproute2
    conntrack ethtool socat kmod procps psmisc curl jq openssl ca-certificates util-linux mount e2fsprogs xfsprogs sudo
    openssh-server libnss-myhostname haproxy keepalived ignition busybox-static catatonit)

# checksum PATH... covers the files below these paths of node/.
checksum() { (cd "$LAB_SRC/node" && find "$@" -type f -print0 | LC_ALL=C sort -z | xargs -0 cksum | cksum | cut -d' ' -f1); }

# cached FOLDER FUNCTION has the function fill the folder, unless it has done so before.
cached() {
    [[ -e $1.done ]] && return
    say "building ${1##*/}"
    rm -rf "$1"
    logged "$1.log" "$2" "$1"
    touch "$1.done"
}

build_debian() {
    mmdebstrap --mode=root --variant=apt --include="${PACKAGES[*]}" bookworm "$1" "${LAB_MIRROR:-http://deb.debian.org/debian}"
    mkdir -p "$1/var/lib/containerd"
}

fetch_kubernetes() {
    micromamba create -y -p "$1" --override-channels -c conda-forge kubernetes-{server,node,client}="$KUBE_VERSION"
}

build_tools() {
    CGO_ENABLED=0 go -C "$LAB_SRC/node/tools" build -trimpath -buildvcs=false -ldflags='-s -w' -o "$1/" \
        sigs.k8s.io/cri-tools/cmd/crictl ./etcd ./coredns
}

build_images() {
    mkdir "$1"
    cd "$1"
    make_images
    import_images
}

# make_root NAME BIN links the Debian root to ./NAME, with Kubernetes in BIN. Files are
# shared with the Debian root, so they are replaced and never written to.
make_root() {
    local root=$1 bin=$1$2
    cp -al "$DEBIAN" "$root"
    mkdir -p "$bin" "$root"/{opt/cni,usr/libexec,usr/lib/modules,var/lib/kubelet,etc/containerd/conf.d,etc/kubernetes/manifests}
    ln "$KUBERNETES"/bin/{kubeadm,kubelet,kubectl} "$TOOLS/crictl" "$bin"
    ln -s /usr/lib/cni "$root/opt/cni/bin"
    mv "$root/usr/sbin/runc" "$root/usr/libexec/runc"
    cp -r --remove-destination --no-preserve=mode "$LAB_SRC"/node/files/{common,"$root"}/. "$root"
    chmod +x "$root"/usr/{sbin/runc,local/sbin/lab-init}
    sed -i "s|/usr/bin/kubelet|$2/kubelet|" "$root"/usr/lib/systemd/system/kubelet.service{,.d/*}
    rm -f "$root"/etc/{hostname,machine-id,resolv.conf}
    chroot "$root" systemctl enable kubelet
    chroot "$root" systemctl disable haproxy keepalived
    chroot "$root" systemctl mask systemd-{modules-load,binfmt,pstore,firstboot}.service networking.service console-getty.service \
        {apt-daily,apt-daily-upgrade,e2scrub_all,fstrim}.timer e2scrub_reap.service
}

build_node() {
    mkdir "$1"
    cd "$1"
    ln -s "$IMAGES/containerd" containerd

    make_root ubuntu /usr/bin
    touch ubuntu/etc/machine-id

    # Like Flatcar: Kubernetes in /opt/bin, no Python, no cloud-init, and /usr is read-only.
    make_root flatcar /opt/bin
    rm -r flatcar/usr/bin/{python3*,cloud-*} flatcar/usr/lib/systemd/system{,-generators}/cloud-* flatcar/etc/cloud
    mkdir flatcar/usr/share/flatcar
    chroot flatcar useradd --create-home --shell /bin/bash core
    ln -s /bin/true flatcar/usr/sbin/setfiles # Ignition relabels what it writes
    echo uninitialized >flatcar/etc/machine-id # a first boot, which applies presets
}

((EUID == 0)) || die "building the node image needs root"
umask 022
mkdir -p "$LAB_CACHE"
exec 8>"$LAB_CACHE/lock"
flock 8
install_packages mmdebstrap jq systemd-container iproute2 nftables haproxy golang-cfssl

DEBIAN=$LAB_CACHE/debian-$(cksum <<<"${PACKAGES[*]}" | cut -d' ' -f1)
KUBERNETES=$LAB_CACHE/kubernetes-$KUBE_VERSION
TOOLS=$LAB_CACHE/tools-$(checksum tools)
parts=$(cksum <<<"$DEBIAN $KUBERNETES $TOOLS" | cut -d' ' -f1)
IMAGES=$LAB_CACHE/images-$parts-$(checksum images.sh kube-proxy.sh)
NODE=$LAB_CACHE/node-$parts-$(checksum build.sh images.sh kube-proxy.sh files)

cached "$TOOLS" build_tools &
compiler=$!
cached "$DEBIAN" build_debian
cached "$KUBERNETES" fetch_kubernetes
wait "$compiler"
cached "$IMAGES" build_images
cached "$NODE" build_node
ln -sfn "$NODE" "$LAB_CACHE/node"
