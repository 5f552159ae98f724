# shellcheck shell=bash

# `openssl x509` counts only whole days.
sign_locally() {
	: >index
	printf '%s\n' '[ca]' default_ca=ca database=index new_certs_dir=. rand_serial=yes default_md=sha256 \
		copy_extensions=copy policy=policy '[policy]' commonName=supplied organizationName=optional >ca.cnf
	openssl ca -batch -notext -preserveDN -config ca.cnf -cert "$PKI/$1.crt" -keyfile "$PKI/$1.key" -in new.csr -out new.crt \
		-startdate "$(date -ud '-5 min' +%Y%m%d%H%M%SZ)" -enddate "$(date -ud "+$CERT_VALIDITY sec" +%Y%m%d%H%M%SZ)" 2>log || fail "$(<log)"
}
