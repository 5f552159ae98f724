package schema_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stoker-k8s/stoker/heatgen/schema"
)

func TestBuiltinIsJSONWithoutProse(t *testing.T) {
	names := schema.Builtin().Names()
	if len(names) < 150 {
		t.Fatalf("only %d types", len(names))
	}
	for _, name := range names {
		description, _ := schema.Builtin().Describe(name)
		if !json.Valid([]byte(description)) || strings.Contains(description, `"description":"`) {
			t.Errorf("%s: %s", name, description)
		}
	}
}

func TestFromCloudRefusesABadAnswer(t *testing.T) {
	_, err := schema.FromCloud(map[string][]byte{"My::Type": []byte("<html>")})
	if err == nil || !strings.Contains(err.Error(), "My::Type") {
		t.Errorf("got %v, want an error that names the type", err)
	}
}
