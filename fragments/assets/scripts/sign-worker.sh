# shellcheck shell=bash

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

# The kubelet's serving certificate stays self-signed, as kubeadm leaves it.
sign_self() {
	openssl x509 -req -in new.csr -key new.key -copy_extensions copy -days $((CERT_VALIDITY / 86400 + 1)) -out new.crt 2>log || fail "$(<log)"
}
