#!/bin/bash
# down.sh          stops the lab and keeps its data.
# down.sh NAME...  stops only these daemons; $LAB_DIR/pid has the names.
# shellcheck source-path=SCRIPTDIR
set -euo pipefail
here=$(dirname "$0")
. "$here/lib/settings.sh"
. "$here/lib/process.sh"

[[ -e $LAB_DIR ]] || { say "there is no lab in $LAB_DIR" && exit; }
((EUID == 0)) || die "the lab runs as root, and only root can stop it"
lock_lab

if (($#)); then
    for name; do [[ -e $LAB_DIR/pid/$name ]] || die "no daemon is named $name, see $LAB_DIR/pid"; done
    stop 5 "$@"
    exit
fi

services=()
for file in "$LAB_DIR"/pid/*; do
    case ${file##*/} in
    mariadb | rabbitmq | memcached | epmd | '*') ;;
    *) services+=("${file##*/}") ;;
    esac
done
stop 5 "${services[@]}"
[[ ! -x $LAB_DIR/bin/labnode ]] || "$LAB_DIR/bin/labnode" clean
stop 60 mariadb rabbitmq memcached
stop 5 epmd
say "lab stopped; its data stays in $LAB_DIR"
