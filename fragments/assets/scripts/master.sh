# shellcheck shell=bash
# A master's part of the boot.
readonly INIT=/etc/stoker/kubeadm-init.yaml
# These phases need no load balancer, which may come up long after the server.
readonly LOCAL_PHASES=preflight,certs,kubeconfig,etcd,control-plane,kubelet-start
readonly CLUSTER_PHASES=upload-config,mark-control-plane,bootstrap-token,kubelet-finalize,addon
readonly UNUSED_PHASES=wait-control-plane,upload-certs,show-join-command

fetch_keys() {
	if [[ $KEYS ]]; then
		base64 -d <<<"$KEYS" >"$RUN/keys"
	else
		# Access is granted only after the stack was submitted, so a refusal is retried too.
		retry $((PATIENCE < 600 ? PATIENCE : 600)) with_token "$KEYS_TOKEN" -H 'Accept: text/plain' -o "$RUN/keys" "$KEYS_URL" ||
			fail "could not read the cluster's CAs from $KEYS_URL"
	fi
	unpack "$RUN/pki" <"$RUN/keys"
	openssl pkey -in "$RUN/pki/sa.key" -pubout -out "$RUN/pki/sa.pub"
	chmod 644 "$RUN"/pki/*.crt "$RUN/pki/etcd/ca.crt"
}

# `kubeadm reset` deletes the CAs, so each attempt copies them in.
prepare_attempt() {
	mkdir -p "$PKI" && cp -r "$RUN"/pki/* "$PKI" && kubeadm init phase certs all --config "$RUN/certs.yaml"
}

write_init_config() {
	render kubeadm-init.yaml >"$RUN/certs.yaml"
	# Every later master's certificate must hold the names that the cluster's configuration lists, so that lists only lasting ones.
	NODE_PUBLIC_ADDRESS='' MASTER_ADDRESSES='' render kubeadm-init.yaml >"$INIT"
	kubeadm config validate --config "$INIT"
}

# A fourth start on the first master means a bad flag. On another, the API server also exits while etcd waits its turn to join.
check_containers() {
	local log
	for log in /var/log/pods/kube-system_*-"$NODE_NAME"_*/*/[3-9].log; do
		[[ -e $log ]] || continue
		cat "${log%/*}"/*.log | tail -n 3 | cut -d ' ' -f 4-
		fail "$(basename "${log%/*}") keeps exiting"
	done
}

control_plane_up() {
	local component
	check_kubelet
	[[ $BOOTSTRAP != init ]] || check_containers
	for component in "${COMPONENTS[@]}"; do healthy "$component" || return; done
}

# Both replicas would start on this master, the only node so far, and fail with it.
spread_dns() {
	kubectl --kubeconfig "$K8S/admin.conf" -n kube-system patch deploy coredns -p 'spec: {template: {spec: {topologySpreadConstraints: [{
  topologyKey: kubernetes.io/hostname, maxSkew: 1, minDomains: 2, whenUnsatisfiable: DoNotSchedule,
  labelSelector: {matchLabels: {k8s-app: kube-dns}}, matchLabelKeys: [pod-template-hash]}]}}}'
}

init_cluster() {
	step kubeadm-init
	if [[ ! -e $STATE/initialized ]]; then
		start_afresh
		retry 300 run_kubeadm init phase preflight --config "$INIT"
		kubeadm init --config "$INIT" --skip-phases "preflight,$CLUSTER_PHASES,$UNUSED_PHASES" >/dev/null
		touch "$STATE/initialized"
	fi
	step control-plane
	retry 600 control_plane_up
	step wait-for-load-balancer
	patiently ask -o /dev/null --cacert "$PKI/ca.crt" "$API/readyz" || fail "this master is up, but $API did not lead to it in time"
	step kubeadm-configure
	retry 300 kubeadm init --config "$INIT" --skip-phases "$LOCAL_PHASES,$UNUSED_PHASES" >/dev/null
	[[ $MASTER_ADDRESSES != *,* ]] || retry 300 spread_dns
}

enter_cluster() {
	# shellcheck source=control-plane.sh
	. /opt/stoker/control-plane.sh
	write_init_config
	step fetch-keys
	fetch_keys
	if [[ -e /opt/stoker/haproxy ]]; then
		step haproxy
		prepare_attempt >/dev/null
		/opt/stoker/haproxy start
	fi
	if [[ $BOOTSTRAP == init ]]; then
		init_cluster
	else
		join_cluster
		step control-plane
		retry 600 control_plane_up
	fi
}
