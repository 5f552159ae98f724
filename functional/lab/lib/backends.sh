# shellcheck shell=bash
# MariaDB, RabbitMQ and memcached. Runs in $LAB_DIR.

sql() { mariadb --no-defaults --socket="$LAB_DIR/state/db.sock" -e "$1"; }

# empty_database NAME... also clears what an interrupted migration left.
empty_database() {
    local name
    for name; do
        sql "DROP DATABASE IF EXISTS $name; CREATE DATABASE $name CHARACTER SET utf8;
             GRANT ALL ON $name.* TO lab@'127.0.0.1'"
    done
}

init_mariadb() {
    rm -rf state/db
    mariadb-install-db --defaults-file="$LAB_DIR/etc/my.cnf" --skip-test-db
}

start_rabbitmq() {
    export ERL_EPMD_ADDRESS=127.0.0.1 ERL_EPMD_PORT=$EPMD_PORT
    start epmd /dev/null epmd
    await epmd listens "$EPMD_PORT"
    if ! running rabbitmq; then # no queue is durable, and a killed broker's files can keep it from starting
        stop 0 rabbitmq
        rm -rf state/mq
    fi
    start rabbitmq etc/rabbitmq.conf env HOME="$LAB_DIR/state" RABBITMQ_NODENAME=lab@localhost \
        RABBITMQ_CONF_ENV_FILE=/dev/null RABBITMQ_CONFIG_FILE="$LAB_DIR/etc/rabbitmq.conf" \
        RABBITMQ_ENABLED_PLUGINS_FILE="$LAB_DIR/state/mq-plugins" RABBITMQ_LOGS=- \
        RABBITMQ_MNESIA_BASE="$LAB_DIR/state/mq" RABBITMQ_LOG_BASE="$LAB_DIR/log" RABBITMQ_DIST_PORT="$MQ_DIST_PORT" \
        RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS='+sbwt none +sbwtdcpu none +sbwtdio none -kernel inet_dist_use_interface {127,0,0,1}' \
        /usr/lib/rabbitmq/bin/rabbitmq-server
}

start_backends() {
    start_rabbitmq
    start memcached /dev/null memcached -u root -l 127.0.0.1 -p "$CACHE_PORT" -U 0 -m 128
    once init-mariadb init_mariadb
    start mariadb etc/my.cnf mariadbd --defaults-file="$LAB_DIR/etc/my.cnf"
    await mariadb sql 'SELECT 1'
    sql "CREATE USER IF NOT EXISTS lab@'127.0.0.1' IDENTIFIED BY '$LAB_PASSWORD'"
}
