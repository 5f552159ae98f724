package node

import (
	"encoding/base64"
	"testing"
	"time"

	"github.com/stoker-k8s/stoker/driver/pki"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

func TestSecretSizesCoverTheRealOnes(t *testing.T) {
	// The longer RSA keys take too long to make.
	for _, keyType := range []string{"ECDSA-P256", "RSA-2048"} {
		room := secretSizes[keyType]
		t.Run(keyType, func(t *testing.T) {
			bundle, err := pki.Generate(pki.SettingsFrom(label.Set{"pki_key_type": keyType}), time.Now())
			if err != nil {
				t.Fatal(err)
			}
			credential, err := bundle.JoinCredential(time.Now(), time.Hour)
			if keys := base64.StdEncoding.EncodedLen(len(bundle.NodeKeys())); err != nil || len(credential) > room.joinCredential || keys > room.keys {
				t.Errorf("%d and %d bytes do not fit %+v (%v)", len(credential), keys, room, err)
			}
		})
	}
}
