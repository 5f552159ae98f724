# shellcheck shell=bash
# Migrates, starts and seeds the OpenStack services. Runs in $LAB_DIR.

# oslo.config looks for ~/PROJECT.conf, so HOME is all that a service but Neutron needs.
PYTHON=(env -u http_proxy -u https_proxy -u all_proxy -u HTTP_PROXY -u HTTPS_PROXY -u ALL_PROXY
    HOME="$LAB_DIR/etc" PYTHONPATH="$LAB_DIR/python" EVENTLET_NO_GREENDNS=yes PYTHONWARNINGS=ignore
    OS_NEUTRON_CONFIG_DIR="$LAB_DIR/etc" OS_NEUTRON_CONFIG_FILES=neutron.conf
    OS_CLIENT_CONFIG_FILE="$LAB_DIR/clouds.yaml" /usr/bin/python3)

manage() { "${PYTHON[@]}" python/launch.py "$@"; }

launch() {
    local name
    for name; do start "$name" "etc/${name%%-*}.conf" "${PYTHON[@]}" python/launch.py "$name"; done
}

# seed PART runs python/seed_PART.py, and again whenever that file has changed.
seed() { once "seed-$1@$(cksum <"python/seed_$1.py" | tr ' ' -)" "${PYTHON[@]}" "python/seed_$1.py"; }

# migrate DATABASE COMMAND...
migrate() {
    empty_database "$1"
    manage "${@:2}"
}

init_keystone() {
    local url=http://127.0.0.1:$KEYSTONE_PORT/v3
    migrate keystone keystone-manage db_sync
    manage keystone-manage fernet_setup --keystone-user root --keystone-group root
    manage keystone-manage credential_setup --keystone-user root --keystone-group root
    OS_BOOTSTRAP_PASSWORD=$LAB_PASSWORD manage keystone-manage bootstrap --bootstrap-region-id RegionOne \
        --bootstrap-public-url "$url" --bootstrap-internal-url "$url" --bootstrap-admin-url "$url"
}

init_nova() {
    empty_database nova nova_cell0
    migrate nova_api nova-manage api_db sync
    manage nova-manage cell_v2 map_cell0
    manage nova-manage cell_v2 create_cell --name cell1
    manage nova-manage db sync
}

# The migrations run in two halves, side by side.
init_openstack() {
    (
        once init-neutron migrate neutron neutron-db-manage upgrade heads
        once init-octavia migrate octavia octavia-db-manage upgrade head
        once init-magnum migrate magnum magnum-db-manage upgrade
        once init-barbican migrate barbican barbican-manage db upgrade
        once init-cinder migrate cinder cinder-manage db sync
    ) &
    local other_half=$!
    once init-keystone init_keystone
    launch keystone
    once init-nova init_nova
    once init-glance migrate glance glance-manage db_sync
    once init-placement migrate placement placement-manage db sync
    once init-heat migrate heat heat-manage db_sync
    await keystone answers "$KEYSTONE_PORT"
    seed identity
    wait "$other_half"
}

start_openstack() {
    await rabbitmq listens "$MQ_PORT"
    launch placement glance-api nova-api neutron-server
    await placement answers "$PLACEMENT_PORT"
    launch nova-{conductor,scheduler,compute} cinder-{api,scheduler,volume}
    await neutron-server answers "$NEUTRON_PORT"
    await glance-api answers "$GLANCE_PORT"
    await nova-api answers "$NOVA_PORT"
    await cinder-api answers "$CINDER_PORT"
    launch heat-{api,api-cfn,engine} barbican magnum-{api,conductor,discovery}
    seed cloud # Octavia needs the id of the network that this step makes
    launch octavia-{api,worker}
    await heat-api answers "$HEAT_PORT"
    await heat-api-cfn answers "$CFN_PORT"
    await barbican answers "$BARBICAN_PORT"
    await magnum-api answers "$MAGNUM_PORT"
    await magnum-discovery answers "$DISCOVERY_PORT"
    await octavia-api answers "$OCTAVIA_PORT"
    "${PYTHON[@]}" python/await_workers.py
    once map-compute-host manage nova-manage cell_v2 discover_hosts
}
