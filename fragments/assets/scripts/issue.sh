# shellcheck shell=bash
# Issues a certificate like an old one, with a new key. The files are in the current directory.

for signers in /opt/stoker/sign-*.sh; do
	# shellcheck source=/dev/null
	. "$signers"
done

subject_of() { openssl x509 -in "$1" -noout -subject -nameopt compat | cut -d = -f 2-; }

names_of() {
	openssl x509 -in "$1" -noout -ext subjectAltName 2>/dev/null | sed -n 's/IP Address/IP/g; s/ //g; 2p' | tr , '\n' | sort -u | paste -sd ,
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
	self)
		sign_self
		ca=new.crt
		;;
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
