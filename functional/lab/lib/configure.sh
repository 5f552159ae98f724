# shellcheck shell=bash
# Fills in the templates of etc/. Runs in $LAB_DIR.

make_secrets() {
    openssl rand -hex 16 >state/password
    openssl rand -base64 32 | tr '+/' '-_' >state/kek
    openssl req -x509 -newkey rsa:2048 -days 3650 -subj /CN=lab-amphora-ca \
        -passout file:state/password -keyout state/ca.key -out state/ca.crt
    rm -f state/lab-key state/lab-key.pub
    ssh-keygen -q -t rsa -N '' -C lab -f state/lab-key
}

# put FILE replaces the file in one step, since running tests may be reading it.
put() {
    cat >"$1.new"
    mv "$1.new" "$1"
}

# cloud NAME USER PROJECT prints one entry of clouds.yaml.
cloud() { CLOUD=$1 CLOUD_USER=$2 CLOUD_PROJECT=$3 envsubst <"$LAB_SRC/etc/cloud.yaml"; }

configure() (
    export AUTH_URL=http://127.0.0.1:$KEYSTONE_PORT/v3 DB_URL=mysql+pymysql://lab:$LAB_PASSWORD@127.0.0.1:$DB_PORT
    LAB_KEK=$(<state/kek)
    SERVICE_LOGIN=$(envsubst <"$LAB_SRC/etc/service-login.conf")
    export LAB_KEK SERVICE_LOGIN

    for project in keystone placement glance neutron nova cinder barbican octavia heat magnum; do
        mkdir -p "state/$project"
        cat "$LAB_SRC"/etc/{common,"$project"}.conf | PROJECT=$project envsubst | put "etc/$project.conf"
    done
    ln -sf glance.conf etc/glance-api.conf
    mkdir -p etc/heat-environment.d
    for file in my.cnf rabbitmq.conf; do envsubst <"$LAB_SRC/etc/$file" | put "etc/$file"; done

    envsubst <"$LAB_SRC/etc/openrc" | put openrc
    {
        echo clouds:
        cloud lab lab lab
        cloud lab-other lab-other lab
        cloud lab-admin admin admin
        cloud lab-service service service
    } | put clouds.yaml

    # The daemons run from a copy, so the checkout may move or go away.
    cp -r "$LAB_SRC/python" .
)
