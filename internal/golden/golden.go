// Package golden compares generated output with committed files.
package golden

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Updating reports whether UPDATE_GOLDEN asks for the committed files to be rewritten.
func Updating() bool { return os.Getenv("UPDATE_GOLDEN") != "" }

// Compare fails the test with a diff unless the file at path holds got.
func Compare(t testing.TB, path, got string) {
	t.Helper()
	if Updating() {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v (UPDATE_GOLDEN=1 writes it)", err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs (-committed +generated; UPDATE_GOLDEN=1 rewrites it):\n%s", path, diff)
	}
}
