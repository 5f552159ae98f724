package node

import (
	"cmp"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// novaLimit counts bytes of base64.
const novaLimit = 65535

// plainValuesSize is room for the addresses, two URLs and two tokens, beyond what their placeholders take.
const plainValuesSize = 1000

// secretSizes are upper bounds of what driver/pki writes for each key type, in base64.
var secretSizes = map[string]struct{ joinCredential, keys int }{
	"ECDSA-P256": {2200, 4400},
	"RSA-2048":   {5600, 14400},
	"RSA-3072":   {6300, 19800},
	"RSA-4096":   {7000, 25400},
}

// filledSize is the size of the user data once the stack has filled in its values.
func filledSize(c *spec.Cluster, g *spec.NodeGroup, data fragments.UserData) int {
	secrets := secretSizes[label.PKIKeyType.Get(c.Labels)]
	size := len(data.Text) + plainValuesSize + secrets.joinCredential
	if c.Cloud.KeysInStack && g.Role == spec.Master {
		size += secrets.keys
	}
	return size
}

func checkSize(c *spec.Cluster, g *spec.NodeGroup, data fragments.UserData) error {
	size := base64.StdEncoding.EncodedLen(filledSize(c, g, data))
	if size <= novaLimit {
		return nil
	}
	largest := slices.MaxFunc(data.Files, func(a, b fragments.File) int { return cmp.Compare(a.PackedSize(), b.PackedSize()) })
	part, remedy := largest.Path, "shorten the labels that go into it"
	if largest.Path == fragments.CABundlePath {
		part = fmt.Sprintf("the cloud's CA bundle of %d certificates", strings.Count(largest.Content, "-----BEGIN"))
		remedy = "point cacert in clouds.yaml, or OS_CACERT, at a file with only the CAs that sign the cloud's certificates"
	}
	return fmt.Errorf("the user data of a %s would be %d bytes in base64, over Nova's limit of %d; its largest part is %s, with %d bytes\n  %s",
		g.Role, size, novaLimit, part, base64.StdEncoding.EncodedLen(largest.PackedSize()), remedy)
}

// certificatesIn keeps only a bundle's certificates, as the file may also hold a client's private key.
func certificatesIn(bundle string) (string, error) {
	var kept strings.Builder
	for block, rest := pem.Decode([]byte(strings.TrimPrefix(bundle, "\ufeff"))); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			kept.Write(pem.EncodeToMemory(block))
		}
	}
	if bundle != "" && kept.Len() == 0 {
		return "", errors.New("the cloud's CA bundle holds no certificate in PEM")
	}
	return kept.String(), nil
}
