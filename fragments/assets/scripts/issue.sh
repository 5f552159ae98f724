# shellcheck shell=bash
# Issues a certificate like an old one, with a new key. The files are in the current directory.

subject_of() { openssl x509 -in "$1" -noout -subject -nameopt compat | cut -d = -f 2-; }

names_of() {
	openssl x509 -in "$1" -noout -ext subjectAltName 2>/dev/null | sed -n 's/IP Address/IP/g; s/ //g; 2p' | tr , '\n' | sort -u | paste -sd ,
}

# `openssl x509` counts only whole days.
sign_locally() {
	: >index
	printf '%s\n' '[ca]' default_ca=ca database=index new_certs_dir=. rand_serial=yes default_md=sha256 \
		copy_extensions=copy policy=policy '[policy]' commonName=supplied organizationName=optional >ca.cnf
	openssl ca -batch -notext -preserveDN -config ca.cnf -cert "$PKI/$1.crt" -keyfile "$PKI/$1.key" -in new.csr -out new.crt \
		-startdate "$(date -ud '-5 min' +%Y%m%d%H%M%SZ)" -enddate "$(date -ud "+$CERT_VALIDITY sec" +%Y%m%d%H%M%SZ)" 2>log || fail "$(<log)"
}

# The client certificate is for a server that demands mutual TLS.
sign_with_cfssl() {
	cat "$PKI/ca.crt" /etc/ssl/certs/ca-certificates.crt >trusted
	curl -sS -m 30 --cacert trusted --cert "$PKI/apiserver-kubelet-client.crt" --key "$PKI/apiserver-kubelet-client.key" -o answer \
		-d "{\"profile\": \"$CFSSL_PROFILE\", \"certificate_request\": \"$(sed 's/$/\\n/' new.csr | tr -d '\n')\"}" "$1/api/v1/cfssl/sign" ||
		fail "cfssl at $1 did not answer"
	sed -nE 's/.*"certificate": ?"([^"]+)".*/\1/; T; s/\\n/\n/g; p' answer | openssl x509 -out new.crt 2>/dev/null ||
		fail "cfssl at $1 refused: $(head -c 300 answer)"
}

as_node() { kubectl --kubeconfig "$K8S/kubelet.conf" --request-timeout 10s "$@"; }

collect() { as_node get "$1" -o 'jsonpath={.status.certificate}' | base64 -d >new.crt && [[ -s new.crt ]]; }

# A worker has no CA key. The controller manager signs a node's request for its own identity.
sign_through_api() {
	local request
	request=$(as_node create --validate=false -o name -f - <<-EOF
		apiVersion: certificates.k8s.io/v1
		kind: CertificateSigningRequest
		metadata: {generateName: cert-refresh-}
		spec: {signerName: kubernetes.io/kube-apiserver-client-kubelet, usages: [digital signature, client auth], request: $(base64 -w 0 new.csr)}
	EOF
	)
	retry 120 collect "$request" || fail "the controller manager did not sign $request"
}

# issue CA USAGE SIGNER makes new.crt and new.key from old.crt. SIGNER is local, api, self or a cfssl URL.
issue() {
	local ca=$PKI/$1.crt names usage key=(-algorithm EC -pkeyopt ec_paramgen_curve:P-256) key_usage=digitalSignature
	if [[ $KEY_TYPE == RSA-* ]]; then
		key=(-algorithm RSA -pkeyopt "rsa_keygen_bits:${KEY_TYPE#RSA-}")
		[[ $3 == api ]] || key_usage+=,keyEncipherment
	fi
	names=$(names_of old.crt)
	openssl genpkey -quiet "${key[@]}" -out new.key
	openssl req -new -key new.key -subj "$(subject_of old.crt)" -addext "keyUsage=critical,$key_usage" \
		-addext "extendedKeyUsage=$2" ${names:+-addext "subjectAltName=$names"} -out new.csr
	case $3 in
	local) sign_locally "$1" ;;
	api) sign_through_api ;;
	self) openssl x509 -req -in new.csr -key new.key -copy_extensions copy -days $((CERT_VALIDITY / 86400 + 1)) -out new.crt 2>/dev/null && ca=new.crt ;;
	*) sign_with_cfssl "$3" ;;
	esac
	# A remote signer may hold another CA, or have a profile that changes the request.
	for usage in ${2//,/ }; do
		openssl verify -no-CApath -no-CAstore -partial_chain -CAfile "$ca" -purpose "ssl${usage%Auth}" new.crt >/dev/null ||
			fail "the certificate from $3 is not good for $usage under $ca"
	done
	[[ $(openssl x509 -in new.crt -noout -pubkey) == "$(openssl pkey -in new.key -pubout)" &&
	$(subject_of new.crt) == "$(subject_of old.crt)" && $(names_of new.crt) == "$names" ]] ||
		fail "the certificate from $3 has another key, subject or names than were asked for"
}
