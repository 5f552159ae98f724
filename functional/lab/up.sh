#!/bin/bash
# up.sh        installs, starts and seeds what is missing, then prints the path of clouds.yaml.
# up.sh check  changes nothing; prints why the lab cannot run here, and exits 1 if so.
# With LAB_NODES=real, servers of the images ubuntu-node and flatcar-node boot.
# shellcheck source-path=SCRIPTDIR
set -euo pipefail
here=$(dirname "$0")
. "$here/lib/settings.sh"
. "$here/lib/process.sh"
. "$here/lib/check.sh"
. "$here/lib/packages.sh"
. "$here/lib/configure.sh"
. "$here/lib/backends.sh"
. "$here/lib/openstack.sh"
. "$here/lib/players.sh"

main() {
    umask 077
    mkdir -p "$LAB_DIR"/{bin,etc,log,pid,done,state,dist}
    cd "$LAB_DIR"
    lock_lab
    unset "${!OS_@}"

    install_openstack
    once paste-files unpack_paste_files
    once secrets make_secrets
    LAB_PASSWORD=$(<state/password)
    export LAB_PASSWORD
    configure

    say "starting MariaDB, RabbitMQ and memcached"
    start_backends
    init_openstack
    say "starting OpenStack"
    start_openstack
    start_players

    local file
    for file in pid/*; do
        running "${file#pid/}" || die "${file#pid/} exited, see $LAB_DIR/log/${file#pid/}.log"
    done
    say "ready: export OS_CLIENT_CONFIG_FILE=$LAB_DIR/clouds.yaml OS_CLOUD=lab"
    echo "$LAB_DIR/clouds.yaml"
}

case $* in
'' | check) reasons=$(obstacles) ;;
*) echo "usage: $0 [check]" >&2 && exit 2 ;;
esac
if [[ $* == check ]]; then
    [[ -z $reasons ]] || { echo "$reasons" && exit 1; }
else
    [[ -z $reasons ]] || die "$reasons"
    main
fi
