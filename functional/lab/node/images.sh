# shellcheck shell=bash
# Makes kubeadm's container images from local binaries, since the lab reaches no registry.
# It reads $DEBIAN, $KUBERNETES and $TOOLS, and works in the current folder.

LIB=usr/lib/$(uname -m)-linux-gnu

# take LAYER PATTERN... copies files of the Debian root into a layer.
take() {
    local layer=$PWD/$1 pattern
    shift
    mkdir -p "$layer"
    # shellcheck disable=SC2086 # the patterns are to be expanded there
    (cd "$DEBIAN" && for pattern; do cp -a --parents $pattern "$layer"; done)
}

with_libc() {
    take "$1" "$LIB/ld-linux*" "$LIB/lib"{c,pthread,resolv,dl,m}".so.*"
    ln -s usr/lib "$1/lib"
    ln -s "$LIB" "$1/lib64"
}

with_shell() {
    local applet
    install -D "$DEBIAN/usr/bin/busybox" "$1/bin/busybox"
    for applet in $("$1/bin/busybox" --list); do [[ -e $1/bin/$applet ]] || ln -s busybox "$1/bin/$applet"; done
}

# blob LAYOUT TYPE stores standard input, and prints its descriptor.
blob() {
    local digest
    cat >"$1/blob"
    digest=$(sha256sum <"$1/blob" | cut -d' ' -f1)
    jq -cn --arg type "application/vnd.oci.image.$2" --arg digest "sha256:$digest" --argjson size "$(stat -c %s "$1/blob")" \
        '{mediaType: $type, digest: $digest, size: $size}'
    mv "$1/blob" "$1/blobs/sha256/$digest"
}

# pack LAYER NAME [ENTRYPOINT...] turns the folder into LAYER.tar, an OCI archive.
pack() {
    local dir=$1 name=$2 layout=$1.oci layer config
    shift 2
    mkdir -p "$layout/blobs/sha256"
    layer=$(tar -C "$dir" -c . | blob "$layout" layer.v1.tar)
    config=$(jq -n --arg arch "$(dpkg --print-architecture)" --argjson layer "$layer" \
        '{architecture: $arch, os: "linux", rootfs: {type: "layers", diff_ids: [$layer.digest]},
          config: {Env: ["PATH=/usr/local/bin:/usr/sbin:/bin"], Entrypoint: $ARGS.positional}}' --args -- "$@" |
        blob "$layout" config.v1+json)
    jq -n --argjson config "$config" --argjson layer "$layer" \
        '{schemaVersion: 2, mediaType: "application/vnd.oci.image.manifest.v1+json", config: $config, layers: [$layer]}' |
        blob "$layout" manifest.v1+json |
        jq --arg name "$name" '{schemaVersion: 2, manifests: [. + {annotations: {"io.containerd.image.name": $name}}]}' \
            >"$layout/index.json"
    echo '{"imageLayoutVersion": "1.0.0"}' >"$layout/oci-layout"
    tar -C "$layout" -cf "$dir.tar" oci-layout index.json blobs
    rm -r "$dir" "$layout"
}

make_images() {
    local name program
    for name in $("$KUBERNETES/bin/kubeadm" config images list --kubernetes-version "v$KUBE_VERSION"); do
        program=${name##*/}
        program=${program%:*}
        case $program in
        kube-proxy)
            with_libc "$program"
            with_shell "$program"
            take "$program" usr/sbin/xtables-nft-multi "$LIB/xtables" "$LIB/lib"{xtables,mnl,nftnl}".so.*"
            for link in ip{,6}tables{,-save,-restore}; do ln -s xtables-nft-multi "$program/usr/sbin/$link"; done
            install -D "$KUBERNETES/bin/$program" "$program/usr/libexec/$program"
            install -D "$LAB_SRC/node/kube-proxy.sh" "$program/usr/local/bin/$program"
            pack "$program" "$name"
            ;;
        kube-*)
            with_libc "$program"
            install -D -t "$program/usr/local/bin" "$KUBERNETES/bin/$program"
            pack "$program" "$name"
            ;;
        etcd | coredns)
            install -D -t "$program/usr/local/bin" "$TOOLS/$program"
            pack "$program" "$name" "/usr/local/bin/$program"
            ;;
        pause)
            install -D "$DEBIAN/usr/bin/catatonit" pause/pause
            pack pause "$name" /pause -P
            ;;
        *) die "kubeadm wants the image $name, which the lab cannot make" ;;
        esac
    done
    with_shell busybox
    pack busybox lab.invalid/busybox:1
}

# import_images fills ./containerd, as the node's own containerd would.
import_images() {
    mkdir containerd root
    # shellcheck disable=SC2016 # the inner shell expands these
    unshare --mount --net --pid --fork --kill-child bash -ec '
        mount --bind -o ro "$1" root
        mount -t proc proc root/proc
        mount --rbind /dev root/dev
        for dir in run tmp; do mount -t tmpfs tmpfs root/$dir; done
        mount --bind containerd root/var/lib/containerd
        chroot root containerd --config /dev/null --log-level error &
        until [[ -S root/run/containerd/containerd.sock ]]; do kill -0 $!; sleep 0.2; done
        for archive in *.tar; do chroot root ctr -n k8s.io images import - <"$archive"; done
        kill $! && wait $!' - "$DEBIAN"
    rm -r root ./*.tar
}
