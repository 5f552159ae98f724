package templatestore

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stoker-k8s/stoker/driver/openstack/session"
	"github.com/stoker-k8s/stoker/templates/spec"
)

// emptyHome gives the test a home of its own, and returns the folder of saved templates.
func emptyHome(t *testing.T) string {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	dir, err := savedDir()
	check(t, err)
	check(t, os.MkdirAll(dir, 0o700))
	return dir
}

// offline returns a store that fails the test if it turns to the cloud.
func offline(t *testing.T) *Store {
	return New(func(context.Context) (*session.Session, error) {
		t.Error("the store turned to the cloud")
		return nil, session.ErrNotConfigured
	})
}

func named(name string) spec.ClusterTemplate {
	t := spec.DefaultClusterTemplate()
	t.Name, t.ImageID = name, "ubuntu"
	return t
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want %q", err, part)
	}
}

func TestAnyNameStaysInTheFolder(t *testing.T) {
	dir, store := emptyHome(t), offline(t)
	names := []string{"../up", "a/b", "a%2Fb", "..", "Kubernetes v1.34 (HA)", "größe", "x.yaml", strings.Repeat("n", maxFileName)}
	for _, name := range names {
		entry, err := store.Create(named(name))
		check(t, err)
		got, _, err := store.Resolve(t.Context(), name)
		if err != nil || got.Name != name || got.UUID != entry.Value("uuid") {
			t.Errorf("%q comes back as %+v, %v", name, got, err)
		}
	}
	if files, _ := os.ReadDir(dir); len(files) != len(names) {
		t.Errorf("%d files for %d templates", len(files), len(names))
	}
	_, err := store.Create(named(strings.Repeat("n", maxFileName+1)))
	wantError(t, err, "too long")
}

func TestOnlyOneOfRacingCreatesWins(t *testing.T) {
	emptyHome(t)
	var wins atomic.Int32
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if _, err := offline(t).Create(named("web")); err == nil {
				wins.Add(1)
			}
		})
	}
	if group.Wait(); wins.Load() != 1 {
		t.Errorf("%d creates succeeded", wins.Load())
	}
}

func TestAFileAndASavedNameAreAmbiguous(t *testing.T) {
	emptyHome(t)
	t.Chdir(t.TempDir())
	store := offline(t)
	entry, err := store.Create(named("web"))
	check(t, err)
	check(t, os.WriteFile("web", []byte("image_id: from-file"), 0o600))
	_, _, err = store.Resolve(t.Context(), "web")
	wantError(t, err, "write ./web for the file")
	for ref, image := range map[string]string{"./web": "from-file", entry.text("uuid"): "ubuntu"} {
		if got, _, err := store.Resolve(t.Context(), ref); err != nil || got.ImageID != image || got.Name != "web" {
			t.Errorf("%s: %+v, %v", ref, got, err)
		}
	}
}

// The sample is frozen: users have files like it, and every later stoker must read them.
func TestFormat1(t *testing.T) {
	data, err := os.ReadFile("testdata/saved-format-1.json")
	check(t, err)
	check(t, os.WriteFile(filepath.Join(emptyHome(t), "old.json"), data, 0o600))
	got, _, err := offline(t).Resolve(t.Context(), "old")
	if err != nil || !got.MasterLBEnabled || got.Labels["master_lb_allowed_cidrs"] != "198.51.100.0/24,203.0.113.0/24" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestUnreadableFilesHideNoOthers(t *testing.T) {
	dir := emptyHome(t)
	store := New(func(context.Context) (*session.Session, error) { return nil, session.ErrNotConfigured })
	_, err := store.Create(named("good"))
	check(t, err)
	check(t, os.WriteFile(filepath.Join(dir, "newer.json"), []byte(`{"template": 7, "format_version": 2}`), 0o600))
	check(t, os.WriteFile(filepath.Join(dir, "cut.json"), []byte(`{"format_ver`), 0o600))

	entries, err := store.List(t.Context())
	wantError(t, err, "use a newer stoker")
	wantError(t, err, "cut.json is damaged")
	if len(entries) != 1 {
		t.Errorf("%d entries", len(entries))
	}
	_, _, err = store.Update(t.Context(), "newer", spec.Change{})
	wantError(t, err, "use a newer stoker")
	check(t, store.Delete(t.Context(), "cut"))
}
