package templatestore

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/stoker-k8s/stoker/templates/spec"
)

const (
	formatVersion = 1
	extension     = ".json"
	// maxFileName leaves room for a temporary file's suffix within the usual 255 bytes.
	maxFileName = 220
)

// A record is the file of a saved template.
type record struct {
	FormatVersion int                  `json:"format_version"`
	CreatedAt     time.Time            `json:"created_at"`
	UpdatedAt     time.Time            `json:"updated_at,omitzero"`
	Template      spec.ClusterTemplate `json:"template"`
}

func savedDir() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for saved templates: %w", err)
	}
	return filepath.Join(dir, "stoker", "cluster-templates"), nil
}

// savedPath escapes the name, so that any name stays one file inside the folder.
func savedPath(name string) (string, error) {
	file := url.PathEscape(name)
	if name == "" {
		return "", errors.New("a saved cluster template needs a name")
	}
	if len(file) > maxFileName {
		return "", fmt.Errorf("the name is too long: a saved cluster template's has at most %d plain characters", maxFileName)
	}
	dir, err := savedDir()
	return filepath.Join(dir, file+extension), err
}

func readRecord(path string) (record, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return record{}, err
	}
	var saved record
	// A field of another type does not stop Unmarshal, so the version is known even then.
	switch err := json.Unmarshal(data, &saved); {
	case saved.FormatVersion > formatVersion:
		return record{}, fmt.Errorf("%s has format %d, and this stoker reads up to %d; use a newer stoker", path, saved.FormatVersion, formatVersion)
	case err != nil:
		return record{}, fmt.Errorf("%s is damaged: %w", path, err)
	case saved.FormatVersion < 1:
		return record{}, fmt.Errorf("%s is not a saved template: it has no format_version", path)
	}
	// The file's name counts, or updating a copied file would overwrite the original.
	if saved.Template.Name, err = url.PathUnescape(strings.TrimSuffix(filepath.Base(path), extension)); err != nil {
		return record{}, fmt.Errorf("%s: %w", path, err)
	}
	return saved, nil
}

// allSaved returns the records that can be read, sorted by file name, and an error for the others.
func allSaved() ([]record, error) {
	dir, err := savedDir()
	if err != nil {
		return nil, nil //nolint:nilerr // Without a home, nothing has been saved.
	}
	files, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var all []record
	for _, file := range files {
		if filepath.Ext(file.Name()) != extension {
			continue
		}
		saved, readErr := readRecord(filepath.Join(dir, file.Name()))
		if err = errors.Join(err, readErr); readErr == nil {
			all = append(all, saved)
		}
	}
	return all, err
}

// write puts the whole file in place or none of it.
func (r record) write(overwrite bool) error {
	path, err := savedPath(r.Template.Name)
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o600))
	if err != nil {
		return err
	}
	defer pending.Cleanup() //nolint:errcheck // A leftover temporary file is never read.
	if _, err := pending.Write(append(data, '\n')); err != nil {
		return err
	}
	if overwrite {
		return pending.CloseAtomicallyReplace()
	}
	if err := pending.Sync(); err != nil {
		return err
	}
	// Unlike a rename, a link fails if the name is taken.
	if err = os.Link(pending.Name(), path); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("a cluster template named %q is already saved; update it, or delete it first", r.Template.Name)
	}
	return err
}

// entry gives the record the shape of Magnum's, with the one value that stoker allows for each field that it does not keep.
func (r record) entry() (Entry, error) {
	values := map[string]any{
		"coe": "kubernetes", "server_type": "vm", "docker_storage_driver": "overlay2",
		"tls_disabled": false, "registry_enabled": false, "public": false, "hidden": false,
		"created_at": r.CreatedAt,
	}
	if !r.UpdatedAt.IsZero() {
		values["updated_at"] = r.UpdatedAt
	}
	data, err := json.Marshal(r.Template)
	if err == nil {
		err = json.Unmarshal(data, &values)
	}
	return Entry{Source: Saved, values: values}, err
}
