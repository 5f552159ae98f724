# shellcheck shell=bash

# The client certificate is for a server that demands mutual TLS.
sign_with_cfssl() {
	cat "$PKI/ca.crt" /etc/ssl/certs/ca-certificates.crt >trusted
	curl -sS -m 30 --cacert trusted --cert "$PKI/apiserver-kubelet-client.crt" --key "$PKI/apiserver-kubelet-client.key" -o answer \
		-d "{\"profile\": \"$CFSSL_PROFILE\", \"certificate_request\": \"$(sed 's/$/\\n/' new.csr | tr -d '\n')\"}" "$1/api/v1/cfssl/sign" ||
		fail "cfssl at $1 did not answer"
	sed -nE 's/.*"certificate": ?"([^"]+)".*/\1/; T; s/\\n/\n/g; p' answer | openssl x509 -out new.crt 2>/dev/null ||
		fail "cfssl at $1 refused: $(head -c 300 answer)"
}
