#!/bin/sh
# Starts kube-proxy in its image. The size of the conntrack table is the host's, so it is left alone.
set -eu

for argument; do
    shift
    case $argument in
    --config=*)
        sed 's/maxPerCore: .*/maxPerCore: 0/' "${argument#*=}" >/kube-proxy.conf
        argument=--config=/kube-proxy.conf
        ;;
    esac
    set -- "$@" "$argument"
done
exec /usr/libexec/kube-proxy "$@"
