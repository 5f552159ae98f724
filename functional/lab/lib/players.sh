# shellcheck shell=bash
# The programs that play the servers. Runs in $LAB_DIR.

# Without a build id, the binary changes only when its code does.
build() {
    logged "log/build-$1.log" go -C "$LAB_SRC/.." build -trimpath -buildvcs=false -ldflags=-buildid= -o "$LAB_DIR/bin/$1" "./cmd/$1"
}

# play NAME builds functional/cmd/NAME, and restarts it if it has changed.
play() {
    build "$1"
    start "$1" "bin/$1" "$LAB_DIR/bin/$1"
}

start_players() {
    play standin
    await standin test -d standin/played
    if [[ $LAB_NODES == real ]]; then
        "$LAB_SRC/node/build.sh"
        build labnode
        running hypervisor || rm -rf published
        play hypervisor
        await hypervisor test -d published
    elif ! running hypervisor; then
        stop 0 hypervisor # forgets one that was killed
    fi
}
