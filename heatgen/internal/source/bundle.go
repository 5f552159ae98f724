package source

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/parse"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

const (
	// maxBundleSize bounds the sum of the sizes of a stack's files.
	maxBundleSize = 8 << 20
	// maxChain bounds a run of files of which each names the next.
	maxChain = 100
)

// Bundle is a template with its environments and every file that they name.
type Bundle struct {
	Template     *Document
	Environments []*Document
	// Files are those that are named, by key, readable or not. Nested lists those that are templates.
	Files  map[string]*File
	Nested []*Document
	// Size is the sum of the sizes of all files.
	Size   int
	Faults []fault.Fault
}

// Collect follows the names of files from a template and its environments.
func Collect(template *File, environments []*File) *Bundle {
	b := &Bundle{Template: template.Template(), Files: map[string]*File{}, Size: len(template.Text)}
	b.follow(b.Template, []*File{template})
	for _, file := range environments {
		doc := file.Environment()
		b.Environments, b.Size = append(b.Environments, doc), b.Size+len(file.Text)
		b.follow(doc, nil)
	}
	return b
}

func (b *Bundle) follow(doc *Document, chain []*File) {
	report := fault.Sink(func(f fault.Fault) { b.Faults = append(b.Faults, f) })
	for _, ref := range doc.References {
		if b.Size > maxBundleSize {
			return
		}
		file, pos := doc.File.store.Open(ref.Node.Str), ref.Node.Pos
		_, seen := b.Files[file.Name]
		if b.Files[file.Name] = file; !seen {
			b.Size += len(file.Text)
		}
		switch {
		case errors.Is(file.Err, ErrRemote):
			report.Warnf(fault.NotChecked, pos, "this URL is not checked: %v", file.Err)
		case file.Err != nil:
			report.Reportf(fault.MissingFile, pos, "cannot read %q: %v%s", ref.Written, file.Err, file.hint())
		case len(file.Text) > parse.MaxFileSize:
			report.Reportf(fault.Limit, pos, "%q is larger than %d bytes", ref.Written, parse.MaxFileSize)
		case b.Size > maxBundleSize:
			report.Reportf(fault.Limit, pos, "the files of the stack are larger than %d bytes together", maxBundleSize)
		case slices.Contains(chain, file):
			report.Reportf(fault.Limit, pos, "%q includes itself", ref.Written)
		case len(chain) > maxChain:
			report.Reportf(fault.Limit, pos, "more than %d files include one another in a row", maxChain)
		case !seen && file.IsTemplate():
			b.Nested = append(b.Nested, file.Template())
			b.follow(file.Template(), append(chain, file))
		}
	}
}

// hint looks for a file of a similar name beside one that is missing.
func (f *File) hint() string {
	if f.store.memory != nil {
		return ""
	}
	siblings, _ := filepath.Glob(filepath.Join(filepath.Dir(f.Name), "*"))
	for i, path := range siblings {
		siblings[i] = filepath.Base(path)
	}
	name := filepath.Base(f.Name)
	return fault.Hint(value.NewString(name, value.Pos{}), slices.DeleteFunc(siblings, func(s string) bool { return s == name }))
}

// Export returns the texts for a request to Heat, in which a file's name is its path from the template's folder.
// A file goes as it is, unless it names another by a different path. Then it goes as JSON, as the client sends all.
func (b *Bundle) Export() (template string, files map[string]string, environments []string) {
	files = map[string]string{}
	for _, file := range b.Files {
		if file.Err == nil {
			files[b.exportName(file.Name)] = file.Content()
		}
	}
	for _, doc := range b.Nested {
		files[b.exportName(doc.File.Name)] = b.exportText(doc)
	}
	for i, doc := range b.Environments {
		name := b.exportName(doc.File.Name)
		if _, taken := files[name]; taken {
			name = fmt.Sprintf("%s#%d", name, i+1)
		}
		files[name], environments = b.exportText(doc), append(environments, name)
	}
	return b.exportText(b.Template), files, environments
}

func (b *Bundle) exportName(key string) string {
	folder, folderErr := filepath.Abs(filepath.Dir(b.Template.File.Name))
	path, pathErr := filepath.Abs(key)
	relative, err := filepath.Rel(folder, path)
	if isURL(key) || errors.Join(folderErr, pathErr, err) != nil {
		return key
	}
	return filepath.ToSlash(relative)
}

// MaxTemplateSize is Heat's default max_template_size.
const MaxTemplateSize = 512 << 10

func (b *Bundle) exportText(doc *Document) string {
	names := map[*value.Node]string{}
	verbatim := !doc.Normalized && len(doc.File.Text) <= MaxTemplateSize
	for _, ref := range doc.References {
		names[ref.Node] = b.exportName(ref.Node.Str)
		verbatim = verbatim && names[ref.Node] == ref.Written
	}
	if verbatim {
		return doc.File.Text
	}
	var rename func(n *value.Node) *value.Node
	rename = func(n *value.Node) *value.Node {
		if name, ok := names[n]; ok {
			return value.NewString(name, n.Pos)
		}
		return n.Rebuild(rename)
	}
	return rename(doc.Root).JSON()
}
