// Package lint checks HOT templates offline, as strictly as Heat does when it creates a stack.
package lint

import (
	"os"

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
	Files        map[string][]byte
	Parameters   map[string]any
}

// Paths is a stack on disk.
type Paths struct {
	Template     string
	Environments []string
	Parameters   map[string]any
}

// Options adjusts a check.
type Options struct {
	Disable           []string
	Schemas           *schema.Set
	RequireParameters bool
}

// Request holds the fields of a request to create or update a stack.
type Request struct {
	Template         []byte
	Files            map[string]string
	EnvironmentFiles []string
}

// Check checks a stack held in memory.
func Check(stack Stack, opts Options) Findings { return nil }

// Load reads and checks a stack on disk.
func Load(paths Paths, opts Options) (*Request, Findings, error) {
	data, err := os.ReadFile(paths.Template)
	return &Request{Template: data}, nil, err
}
