# shellcheck shell=bash
# Installs Debian packages without starting their daemons.

APT=(apt-get -y -o DPkg::Lock::Timeout=900)

# install_packages NAME... installs those that are missing.
install_packages() (
    missing=()
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing ${#missing[@]} packages"
    umask 022
    if [[ ! -e /usr/sbin/policy-rc.d ]]; then
        trap 'rm -f /usr/sbin/policy-rc.d' EXIT
        printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d
        chmod +x /usr/sbin/policy-rc.d
    fi
    export DEBIAN_FRONTEND=noninteractive
    # A broken source of someone else's fails the update, yet Debian's lists arrive.
    output=$({ "${APT[@]}" update; "${APT[@]}" install --no-install-recommends "${missing[@]}"; } 2>&1) ||
        die "apt-get failed: $(tail -n 15 <<<"$output")"
)

install_openstack() {
    install_packages curl openssl openssh-client procps gettext-base mariadb-server rabbitmq-server memcached \
        python3-{pymysql,memcache,keystone,heat,neutron,glance,nova,placement,cinder,barbican,octavia,magnum} \
        python3-ovn-octavia-provider python3-{openstack,heat,octavia,magnum,barbican}client
}

# The *-common packages hold the paste files. Installing them would create users
# and ask questions, so they are only unpacked.
unpack_paste_files() {
    local packages=({heat,neutron,glance,nova,cinder,barbican,magnum}-common) deb
    cd "$LAB_DIR/dist" || return
    "${APT[@]}" download "${packages[@]}" || { "${APT[@]}" update || true; "${APT[@]}" download "${packages[@]}"; }
    for deb in *.deb; do dpkg -x "$deb" .; done
}
