# shellcheck shell=bash
# Checks and restarts a master's static pods.

# The API server is last: stopped first, it takes the two that hold a lease down with it.
readonly COMPONENTS=(kube-controller-manager kube-scheduler etcd kube-apiserver)

healthy() {
	case $1 in
	kube-controller-manager) ask -k https://127.0.0.1:10257/healthz ;;
	kube-scheduler) ask -k https://127.0.0.1:10259/healthz ;;
	etcd) ask http://127.0.0.1:2381/health ;;
	kube-apiserver) ask --cacert "$PKI/ca.crt" "https://$NODE_ADDRESS:6443/readyz" ;;
	esac >/dev/null || { echo "$1 is not healthy" && false; }
}

containers() {
	local pod=io.kubernetes.pod.name=$1-$NODE_NAME container=io.kubernetes.container.name=$1
	if [[ $RUNTIME == docker ]]; then
		docker ps -q --filter "label=$pod" --filter "label=$container"
	else
		crictl -r "$CRI_SOCKET" ps -q --label "$pod" --label "$container"
	fi
}

stop_container() {
	if [[ $RUNTIME == docker ]]; then docker stop -t 10 "$1"; else crictl -r "$CRI_SOCKET" -t 30s stop -t 10 "$1"; fi
}

replaced() {
	local new
	new=$(containers "$1") && [[ $new && $new != "$2" ]] && healthy "$1"
}

# The kubelet starts a new container in place of a stopped one.
restart_component() {
	local old id
	old=$(containers "$1")
	for id in $old; do stop_container "$id" >/dev/null; done
	retry 180 replaced "$1" "$old" &>/dev/null || fail "$1 did not come back healthy"
}

call_etcd() {
	ask --cacert "$PKI/etcd/ca.crt" --cert "$PKI/etcd/healthcheck-client.crt" --key "$PKI/etcd/healthcheck-client.key" \
		-d "$2" "https://127.0.0.1:2379/v3/$1"
}

unlock() {
	[[ ! -s $STATE/lease ]] || call_etcd lease/revoke "{\"ID\": $(<"$STATE/lease")}" &>/dev/null || true
}

# The lock is a key in etcd, which needs no working API server. Its lease outlasts the slowest
# restart, and frees the lock if the holder dies. etcd reads renewed certificates without
# a restart, so the lock also works after the old ones have expired.
lock() {
	local key
	key=$(printf /stoker/cert-refresh | base64)
	unlock
	call_etcd lease/grant '{"TTL": 1000}' | grep -oE '"ID": ?"[0-9]+"' | cut -d : -f 2 >"$STATE/lease" &&
		[[ $(call_etcd kv/txn "{\"compare\": [{\"key\": \"$key\", \"target\": \"CREATE\", \"createRevision\": 0}],
			\"success\": [{\"requestPut\": {\"key\": \"$key\", \"value\": \"$(printf %s "$NODE_NAME" | base64)\", \"lease\": $(<"$STATE/lease")}}]}") =~ \"succeeded\":\ ?true ]]
}

# Each component has a mark once it is restarted, so that another try goes on where this one failed.
restart_control_plane() {
	local component
	trap unlock EXIT
	echo "waiting for the restart lock"
	retry 3600 lock || fail "could not take the restart lock: etcd has no quorum, or another master keeps it"
	echo "took the restart lock"
	systemctl try-restart kubelet
	for component in "${COMPONENTS[@]}"; do
		[[ ! -e $STATE/restart/$component ]] || continue
		echo "restarting $component"
		restart_component "$component"
		touch "$STATE/restart/$component"
	done
	[[ ! -e /etc/haproxy/ssl/kubernetes.pem ]] || systemctl try-reload-or-restart haproxy
	echo "releasing the restart lock"
}
