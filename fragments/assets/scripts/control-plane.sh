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

ask_etcd() { ask --cacert "$PKI/etcd/ca.crt" --cert "$PKI/etcd/healthcheck-client.crt" --key "$PKI/etcd/healthcheck-client.key" "$@"; }

call_etcd() { ask_etcd -d "$2" "https://127.0.0.1:2379/v3/$1"; }

etcd_is_whole() {
	local members url
	members=$(call_etcd cluster/member/list '{}' | grep -o 'https://[^"]*:2379') || return
	for url in $members; do ask_etcd "$url/health" >/dev/null || return; done
}

# The lock is a key in etcd, which needs no working API server. Its lease outlasts the slowest
# restart, and frees the lock if the holder dies. etcd reads renewed certificates without
# a restart, so the lock also works after the old ones have expired.
lock() {
	local key
	key="\"key\": \"$(printf /stoker/cert-refresh | base64)\""
	# The grant fails if this master has its lease already.
	call_etcd lease/grant "{\"ID\": $LEASE, \"TTL\": 1000}" &>/dev/null || call_etcd lease/keepalive "{\"ID\": $LEASE}" >/dev/null || return
	call_etcd kv/txn "{\"compare\": [{$key, \"target\": \"CREATE\", \"createRevision\": 0}], \"success\": [{\"requestPut\": {$key, \"lease\": $LEASE}}]}" >/dev/null &&
		[[ $(call_etcd kv/range "{$key}") =~ \"lease\":\ ?\"$LEASE\" ]]
}

# A master that fails keeps the lock, so that the same cause does not stop the others too.
# Each component has a mark once it is restarted, so that another try goes on where this one failed.
restart_control_plane() {
	local component
	LEASE=$(cksum <<<"$NODE_NAME" | tr -d ' ')
	echo "waiting for the restart lock"
	retry 3600 lock || fail "no restart lock: etcd has no quorum, or another master keeps it"
	echo "took the restart lock"
	systemctl try-restart kubelet
	for component in "${COMPONENTS[@]}"; do
		[[ ! -e $STATE/restart/$component ]] || continue
		# A restart could cost the quorum, and etcd can do without one.
		if [[ $component == etcd ]] && ! retry 30 etcd_is_whole; then
			echo "not restarting etcd: a member is down"
			continue
		fi
		echo "restarting $component"
		restart_component "$component"
		touch "$STATE/restart/$component"
	done
	[[ ! -e /etc/haproxy/ssl/kubernetes.pem ]] || systemctl try-reload-or-restart haproxy
	echo "releasing the restart lock"
	retry 60 call_etcd lease/revoke "{\"ID\": $LEASE}" >/dev/null
}
