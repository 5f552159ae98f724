// Package templatestore finds cluster templates: in files, among those saved on this machine, and in the cloud's Magnum.
package templatestore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stoker-k8s/stoker/driver/openstack/session"
	"github.com/stoker-k8s/stoker/internal/problem"
	"github.com/stoker-k8s/stoker/internal/suggest"
	"github.com/stoker-k8s/stoker/templates/spec"
)

// Store looks templates up by name or UUID. A saved template hides one of Magnum's with the same name.
type Store struct {
	open func(context.Context) (*session.Session, error)
}

// New returns a store that calls open only when it has to ask Magnum.
func New(open func(context.Context) (*session.Session, error)) *Store { return &Store{open: open} }

// Resolve reads the template that ref stands for: a file, a saved template, or one of Magnum's.
// The warnings name what has no effect in it.
func (s *Store) Resolve(ctx context.Context, ref string) (t spec.ClusterTemplate, warnings []string, err error) {
	info, statErr := os.Stat(ref)
	isFile := statErr == nil && !info.IsDir()
	_, savedErr := findSaved(ref)
	switch {
	case isFile && savedErr == nil:
		return t, nil, fmt.Errorf("%q is both a file and a saved cluster template; write ./%s for the file, or the template's UUID", ref, ref)
	case isFile, looksLikePath(ref) && errors.Is(savedErr, fs.ErrNotExist):
		t, warnings, err = readFile(ref)
		return t, warnings, problem.Prefix(ref+": ", err)
	}
	entry, err := s.Get(ctx, ref)
	if err != nil {
		return t, nil, err
	}
	t, warnings, err = entry.template()
	return t, warnings, problem.Prefix(fmt.Sprintf("cluster template %q (%s): ", ref, entry.Source), err)
}

// Get returns the saved template, or else the Magnum template, with the given name or UUID.
func (s *Store) Get(ctx context.Context, ref string) (Entry, error) {
	saved, err := findSaved(ref)
	if err == nil {
		return saved.entry()
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return Entry{}, err
	}
	remote, err := s.magnum(ctx)
	if err != nil {
		return Entry{}, fmt.Errorf("cluster template %q is not saved here, and the cloud could not be asked: %w", ref, err)
	}
	where := "it is not saved here, and no cloud with Magnum is configured"
	known, _ := savedEntries() // Only for a suggestion.
	if remote != nil {
		entry, others, err := remote.find(ctx, ref)
		if !errors.Is(err, fs.ErrNotExist) {
			return entry, err
		}
		where, known = "it is neither saved here nor in the cloud's Magnum", append(known, others...)
	}
	var names []string
	for _, entry := range known {
		names = append(names, entry.text("name"))
	}
	return Entry{}, fmt.Errorf("no cluster template %q: %s%s", ref, where, suggest.Hint(ref, names))
}

// List returns the saved templates, then Magnum's if a cloud is configured and has Magnum.
// With an error, it still returns those that could be read.
func (s *Store) List(ctx context.Context) ([]Entry, error) {
	entries, savedErr := savedEntries()
	remote, err := s.magnum(ctx)
	if remote != nil {
		var more []Entry
		more, err = remote.list(ctx)
		entries = append(entries, more...)
	}
	return entries, errors.Join(savedErr, problem.Prefix("Magnum's templates are left out: ", err))
}

// notSaved explains why ref cannot be updated or deleted.
func (s *Store) notSaved(ctx context.Context, ref, verb string) error {
	entry, err := s.Get(ctx, ref)
	if err != nil {
		return err
	}
	return fmt.Errorf("cluster template %q belongs to the cloud's Magnum, which stoker only reads\n  use `openstack coe cluster template %s %s`",
		ref, verb, entry.text("uuid"))
}

func looksLikePath(ref string) bool {
	return strings.Contains(ref, "/") || slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(ref)))
}

func readFile(path string) (t spec.ClusterTemplate, warnings []string, err error) {
	data, err := readLimited(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return t, nil, pathErr.Err // The caller names the path.
	}
	if t, warnings, err = spec.ParseClusterTemplate(data); err == nil && t.Name == "" {
		t.Name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	}
	return t, warnings, err
}

// readLimited reads one byte more than a template may have, so that the parser refuses a larger file.
func readLimited(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, spec.MaxTemplateBytes+1))
}
