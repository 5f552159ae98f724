package standin

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestReadValues(t *testing.T) {
	want := Values{"NODE_NAME": "web-master-0", "KEYS": "a+b==", "KEYS_URL": ""}
	for name, userData := range map[string]string{
		"cloud-init": "#cloud-config\nwrite_files:\n- {path: /etc/other, content: A=b}\n- path: /etc/stoker/values\n" +
			"  content: |\n    NODE_NAME=web-master-0\n    KEYS=a+b==\n    KEYS_URL=\n",
		"Ignition": `{"storage": {"files": [{"path": "/etc/stoker/values",
			"contents": {"source": "data:,NODE_NAME=web-master-0%0AKEYS=a+b==%0AKEYS_URL=%0A"}}]}}`,
	} {
		got, err := ReadValues([]byte(userData))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v, difference %s", name, err, diff)
		}
	}
}

func TestForeignUserDataHasNoValues(t *testing.T) {
	for _, userData := range []string{"", "#!/bin/sh\n", "#cloud-config\nruncmd: [date]\n", `{"ignition": {}}`} {
		if _, err := ReadValues([]byte(userData)); !errors.Is(err, ErrNoValues) {
			t.Errorf("%q: got %v, want ErrNoValues", userData, err)
		}
	}
}
