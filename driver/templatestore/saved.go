package templatestore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/stoker-k8s/stoker/templates/spec"
)

// Create saves a template on this machine under its name and a new UUID. It never overwrites one.
func (s *Store) Create(t spec.ClusterTemplate) (Entry, error) {
	t.UUID = uuid.NewString()
	saved := record{FormatVersion: formatVersion, CreatedAt: now(), Template: t}
	if err := saved.write(false); err != nil {
		return Entry{}, err
	}
	return saved.entry()
}

// Update changes a saved template. Clusters keep the copy that they were made from.
func (s *Store) Update(ctx context.Context, ref string, change spec.Change) (Entry, []string, error) {
	saved, err := findSaved(ref)
	if errors.Is(err, fs.ErrNotExist) {
		err = s.notSaved(ctx, ref, "update")
	}
	if err != nil {
		return Entry{}, nil, err
	}
	before := saved.Template
	next, warnings, err := before.Apply(change)
	if err != nil {
		return Entry{}, nil, err
	}
	if next.UUID != before.UUID {
		return Entry{}, nil, errors.New("a template's uuid cannot be changed")
	}
	saved.Template, saved.UpdatedAt = next, now()
	renamed := next.Name != before.Name
	if err = saved.write(!renamed); err == nil && renamed {
		err = removeSaved(before.Name)
	}
	if err != nil {
		return Entry{}, nil, err
	}
	entry, err := saved.entry()
	return entry, warnings, err
}

// Delete removes a saved template. By name, that works on one that cannot be read, too.
func (s *Store) Delete(ctx context.Context, ref string) error {
	if err := removeSaved(ref); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	saved, err := findSaved(ref)
	if err != nil {
		return s.notSaved(ctx, ref, "delete")
	}
	return removeSaved(saved.Template.Name)
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

// findSaved returns fs.ErrNotExist if no saved template has ref as its name or UUID.
func findSaved(ref string) (record, error) {
	path, err := savedPath(ref)
	if err != nil {
		return record{}, fs.ErrNotExist
	}
	saved, err := readRecord(path)
	if errors.Is(err, fs.ErrNotExist) && uuid.Validate(ref) == nil {
		all, _ := allSaved() // Another's damaged file is no reason to fail.
		if i := slices.IndexFunc(all, func(r record) bool { return strings.EqualFold(r.Template.UUID, ref) }); i >= 0 {
			return all[i], nil
		}
	}
	return saved, err
}

func savedEntries() ([]Entry, error) {
	all, err := allSaved()
	var entries []Entry
	for _, saved := range all {
		entry, entryErr := saved.entry()
		if entryErr != nil {
			return nil, fmt.Errorf("cluster template %q: %w", saved.Template.Name, entryErr)
		}
		entries = append(entries, entry)
	}
	return entries, err
}

func removeSaved(name string) error {
	path, err := savedPath(name)
	if err != nil {
		return fs.ErrNotExist
	}
	return os.Remove(path)
}
