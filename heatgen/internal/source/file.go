// Package source finds and reads the files of a stack, as Heat's client does.
package source

import (
	"encoding/base64"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/stoker-k8s/stoker/heatgen/internal/environment"
	"github.com/stoker-k8s/stoker/heatgen/internal/parse"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

// File is a file of a stack. Its name is the key by which other files refer to it once they are parsed.
type File struct {
	value.File
	// Err tells why the file could not be read.
	Err error

	store    *Store
	template func() *Document
}

// Document is a parsed file, in which each name of another file is replaced by that file's key.
type Document struct {
	*parse.Document
	File       *File
	References []Reference
}

// Reference is the mention of a file.
type Reference struct {
	// Node is the string that holds the key.
	Node    *value.Node
	Written string
	// Content tells that the file's text is wanted, as by get_file, and not a nested template.
	Content bool
}

// Store reads and parses each file once. It is safe for concurrent use.
type Store struct {
	// memory is nil if the files are on disk.
	memory map[string][]byte
	files  sync.Map // key to func() *File
}

// OnDisk returns a store in which names are paths, relative to the file that holds them.
func OnDisk() *Store { return &Store{} }

// InMemory returns a store in which names are the keys of a map.
func InMemory(files map[string][]byte) *Store {
	if files == nil {
		files = map[string][]byte{}
	}
	return &Store{memory: files}
}

// ErrRemote is the error of a file that is named by a URL.
var ErrRemote = errors.New("stoker does not use the network")

// NewFile returns a file with a given text.
func (s *Store) NewFile(name string, data []byte) *File {
	f := &File{File: value.File{Name: name, Text: string(data)}, store: s}
	f.template = sync.OnceValue(func() *Document {
		doc := &Document{Document: parse.Template(&f.File), File: f}
		if doc.Root != nil {
			doc.Root = doc.linkTemplate(doc.Root, map[*value.Node]*value.Node{})
		}
		return doc
	})
	return f
}

// Named returns a file that the user has named. Unlike those that templates name, it may be a pipe.
func (s *Store) Named(path string) *File {
	if info, err := os.Stat(path); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		data, err := readLimited(path)
		f := s.NewFile(path, data)
		f.Err = err
		return f
	}
	return s.Open(filepath.Clean(path))
}

// Open returns the file that has a key.
func (s *Store) Open(key string) *File {
	entry, ok := s.files.Load(key)
	if !ok {
		entry, _ = s.files.LoadOrStore(key, sync.OnceValue(func() *File {
			data, err := s.read(key)
			f := s.NewFile(key, data)
			f.Err = err
			return f
		}))
	}
	return entry.(func() *File)()
}

func (s *Store) read(key string) ([]byte, error) {
	if data, ok := s.memory[key]; ok {
		return data, nil
	}
	if isURL(key) {
		return nil, ErrRemote
	}
	if s.memory != nil {
		return nil, fs.ErrNotExist
	}
	if info, err := os.Stat(key); err != nil {
		return nil, errors.Unwrap(err)
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	return readLimited(key)
}

// readLimited reads just enough to tell that a file is too large.
func readLimited(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, parse.MaxFileSize+1))
}

func isURL(name string) bool { return strings.Contains(name, "://") }

// key resolves a name against a folder, or against a URL.
func (s *Store) key(base, name string) string {
	path, local := strings.CutPrefix(name, "file://")
	switch {
	case s.memory != nil || isURL(path):
		return name
	case isURL(base) && !local:
		return strings.TrimSuffix(base, "/") + "/" + name
	}
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped // the client treats every name as a URL
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// Content returns the text that get_file gives. The client encodes a file that is not UTF-8.
func (f *File) Content() string {
	if utf8.ValidString(f.Text) {
		return f.Text
	}
	const bytesPerLine = 57
	var encoded strings.Builder
	for rest := f.Text; rest != ""; rest = rest[min(bytesPerLine, len(rest)):] {
		encoded.WriteString(base64.StdEncoding.EncodeToString([]byte(rest[:min(bytesPerLine, len(rest))])) + "\n")
	}
	return encoded.String()
}

// VersionKeys are the keys that make a document a template: HOT's, then those of CloudFormation's format.
var VersionKeys = []string{"heat_template_version", "HeatTemplateFormatVersion", "AWSTemplateFormatVersion"}

// Template parses the file as a template.
func (f *File) Template() *Document { return f.template() }

// IsTemplate reports whether the file parses and has a version. Only then does the client look into it.
func (f *File) IsTemplate() bool {
	for _, key := range VersionKeys {
		if strings.Contains(f.Text, key) && f.Template().Root.Get(key) != nil {
			return true
		}
	}
	return false
}

// linkTemplate replaces the names of files. Like the client, it goes by keys alone, wherever they are.
func (d *Document) linkTemplate(n *value.Node, aliased map[*value.Node]*value.Node) *value.Node {
	if len(n.Items) == 0 {
		return n
	}
	if linked, ok := aliased[n]; ok {
		return linked
	}
	i := -1
	linked := n.Rebuild(func(item *value.Node) *value.Node {
		if i++; n.Kind == value.Map && item.Kind == value.String {
			if key := n.Keys[i].Str; key == "get_file" || key == "type" && environment.IsTemplateName(item.Str) {
				return d.link(filepath.Dir(d.File.Name), item, key == "get_file")
			}
		}
		return d.linkTemplate(item, aliased)
	})
	if linked != n {
		aliased[n] = linked
	}
	return linked
}

func (d *Document) link(base string, name *value.Node, content bool) *value.Node {
	key := value.NewString(d.File.store.key(base, name.Str), name.Pos)
	d.References = append(d.References, Reference{Node: key, Written: name.Str, Content: content})
	return key
}

// Environment parses the file as an environment.
func (f *File) Environment() *Document {
	doc := &Document{Document: parse.YAML(&f.File), File: f}
	if registry := doc.Root.Get(environment.ResourceRegistry); registry != nil {
		linked := doc.linkRegistry(registry, filepath.Dir(f.Name))
		doc.Root.Set(doc.Root.Key(environment.ResourceRegistry), linked)
	}
	return doc
}

// linkRegistry takes every value without "::" for a file, at any depth.
func (d *Document) linkRegistry(entries *value.Node, base string) *value.Node {
	if entries.Kind != value.Map {
		return entries
	}
	if baseURL := entries.Get("base_url"); baseURL != nil {
		base = strings.TrimPrefix(baseURL.Str, "file://")
	}
	i := -1
	return entries.Rebuild(func(entry *value.Node) *value.Node {
		i++
		key := entries.Keys[i].Str
		if entry.Kind != value.String {
			return d.linkRegistry(entry, base)
		}
		if strings.Contains(entry.Str, "::") || key == "base_url" || key == "hooks" || key == "restricted_actions" {
			return entry
		}
		return d.link(base, entry, false)
	})
}
