# shellcheck shell=bash
# What all of a node's scripts share.
set -euo pipefail
export PATH=$PATH:/opt/bin LC_ALL=C
# shellcheck disable=SC2034
readonly K8S=/etc/kubernetes PKI=/etc/kubernetes/pki STATE=/var/lib/stoker

fail() {
	echo "$*" >&2
	exit 1
}

# load FILE sets a variable for each NAME=value line. It evaluates nothing.
load() {
	local line
	while IFS= read -r line; do
		if [[ $line =~ ^([A-Za-z_]+)=(.*) ]]; then printf -v "${BASH_REMATCH[1]}" %s "${BASH_REMATCH[2]}"; fi
	done <"$1"
}

# render NAME prints /etc/stoker/NAME.in with each ${VARIABLE} filled in.
# A line with ${VARIABLE[]} is printed once for each item of that list.
render() {
	local line list item
	while IFS= read -r line; do
		while [[ $line =~ \$\{([A-Z_]+)\} ]]; do line=${line//"${BASH_REMATCH[0]}"/"${!BASH_REMATCH[1]}"}; done
		if [[ $line =~ \$\{([A-Z_]+)\[\]\} ]]; then
			list=${!BASH_REMATCH[1]}
			for item in ${list//,/ }; do echo "${line//"${BASH_REMATCH[0]}"/"$item"}"; done
		else
			echo "$line"
		fi
	done <"/etc/stoker/$1.in"
}

# retry SECONDS COMMAND... repeats the command until it works or the time is up.
retry() {
	local start=$SECONDS limit=$1
	shift
	until "$@"; do
		((SECONDS - start < limit)) || return 1
		sleep $((SECONDS - start < 60 ? 1 : 4))
	done
}

# ask calls an address inside the cluster.
ask() { curl -fsS -m 10 --noproxy '*' "$@"; }

as_node() { kubectl --kubeconfig "$K8S/kubelet.conf" --request-timeout 10s "$@"; }

use_proxy() {
	[[ -e /etc/stoker/proxy.env ]] || return 0
	set -a
	load /etc/stoker/proxy.env
	set +a
}

load /etc/stoker/settings
load /etc/stoker/values
use_proxy
