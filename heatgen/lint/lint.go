// Package lint checks HOT templates offline, as strictly as Heat does when it creates a stack.
//
// A finding is an [Error] if Heat would refuse the stack, and a [Warning] if Heat would accept it.
// A parameter without a value is unknown, and nothing that depends on it is held against the template.
// Nothing here uses the network.
package lint

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/source"
	"github.com/stoker-k8s/stoker/heatgen/schema"
)

// File is a template or an environment, with the name that findings give it.
type File struct {
	Name string
	Data []byte
}

// Stack is a stack held in memory, as Heat's API would receive it.
type Stack struct {
	Template     File
	Environments []File
	// Files holds nested templates and the files of get_file, each under the name that refers to it.
	Files map[string][]byte
	// Parameters may hold anything that encoding/json takes. As in Heat, an environment's parameters win over them.
	Parameters map[string]any
}

// Paths is a stack on disk. A name within a file is relative to that file.
type Paths struct {
	Template     string
	Environments []string
	Parameters   map[string]any
}

// Options adjusts a check. The zero value applies every rule, with the built-in resource types.
type Options struct {
	// Disable names rules whose findings are dropped. See [Rules].
	Disable []string
	// Schemas replaces the built-in resource types.
	Schemas *schema.Set
	// RequireParameters makes a parameter without a value an error, as it is to Heat.
	RequireParameters bool
}

// Request holds the fields of a request to create or update a stack.
type Request struct {
	Template []byte
	// Files holds the environments too. Names are relative to the template's folder.
	Files            map[string]string
	EnvironmentFiles []string
}

// Check checks a stack held in memory.
func Check(stack Stack, opts Options) Findings {
	store := source.InMemory(stack.Files)
	var environments []*source.File
	for _, file := range stack.Environments {
		environments = append(environments, store.NewFile(cmp.Or(file.Name, "environment"), file.Data))
	}
	template := store.NewFile(cmp.Or(stack.Template.Name, "template"), stack.Template.Data)
	c := newChecker(source.Collect(template, environments), stack.Parameters, opts)
	c.run()
	return c.findings()
}

// CheckFiles checks stacks on disk side by side, and reads a file that several use only once.
// It returns the findings of each. The error is about paths that could not be read.
func CheckFiles(stacks []Paths, opts Options) ([]Findings, error) {
	store := source.OnDisk()
	findings, errs := make([]Findings, len(stacks)), make([]error, len(stacks))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, paths := range stacks {
		group.Go(func() error {
			var c *checker
			if c, errs[i] = open(store, paths, opts); c != nil {
				c.run()
				findings[i] = c.findings()
			}
			return nil
		})
	}
	return findings, errors.Join(append(errs, group.Wait())...)
}

// Load checks a stack on disk and returns what was checked, ready to be sent to Heat with the parameters.
// The request is nil if a file is missing or cannot be parsed; whether to send it despite other findings
// is up to the caller. The error is about paths that could not be read.
func Load(paths Paths, opts Options) (*Request, Findings, error) {
	c, err := open(source.OnDisk(), paths, opts)
	if err != nil {
		return nil, nil, err
	}
	c.run()
	complete := true
	for _, doc := range c.documents() {
		complete = complete && doc.Root != nil
		for _, ref := range doc.References {
			// Heat downloads a nested template itself, but leaves get_file to the client.
			if ref.Content && c.bundle.Files[ref.Node.Str] != nil && errors.Is(c.bundle.Files[ref.Node.Str].Err, source.ErrRemote) {
				complete = false
				c.record(fault.Fault{Kind: fault.MissingFile, Pos: ref.Node.Pos, Message: "stoker does not download files; save this one and name its path"})
			}
		}
	}
	for _, f := range c.bundle.Faults {
		complete = complete && f.Mild
	}
	if !complete {
		return nil, c.findings(), nil
	}
	template, files, environments := c.bundle.Export()
	return &Request{Template: []byte(template), Files: files, EnvironmentFiles: environments}, c.findings(), nil
}

func open(store *source.Store, paths Paths, opts Options) (*checker, error) {
	var files []*source.File
	for _, path := range append([]string{paths.Template}, paths.Environments...) {
		file := store.Named(path)
		if file.Err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, file.Err)
		}
		files = append(files, file)
	}
	return newChecker(source.Collect(files[0], files[1:]), paths.Parameters, opts), nil
}
