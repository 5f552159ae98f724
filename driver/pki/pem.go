package pki

// PEM returns the certificate and its private key.
func (c Credential) PEM() (certificate, key []byte) { return certificatePEM(c.cert), keyPEM(c.key) }
