package pki

import (
	"bytes"
	"encoding/base64"
	"errors"
	"time"

	"gopkg.in/yaml.v3"
)

// Kubeconfig writes a kubeconfig with a fresh administrator's certificate, and says when that ends.
// Its user and context carry the cluster's name, so that several clusters' files can be merged.
func (b *Bundle) Kubeconfig(cluster, server string, now time.Time, ttl time.Duration) ([]byte, time.Time, error) {
	admin, err := b.Admin(now, ttl)
	if err != nil {
		return nil, time.Time{}, err
	}
	type object = map[string]any
	user, encode := cluster+"-admin", base64.StdEncoding.EncodeToString
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = encoder.Encode(object{
		"apiVersion": "v1", "kind": "Config", "current-context": cluster,
		"clusters": []object{{"name": cluster, "cluster": object{"server": server, "certificate-authority-data": encode(b.CACertificate())}}},
		"contexts": []object{{"name": cluster, "context": object{"cluster": cluster, "user": user}}},
		"users": []object{{"name": user, "user": object{
			"client-certificate-data": encode(certificatePEM(admin.cert)), "client-key-data": encode(keyPEM(admin.key)),
		}}},
	})
	if err := errors.Join(err, encoder.Close()); err != nil {
		return nil, time.Time{}, err
	}
	return text.Bytes(), admin.Expiry(), nil
}
