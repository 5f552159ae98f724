package openstack

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/stoker-k8s/stoker/driver"
	"github.com/stoker-k8s/stoker/heatgen/lint"
	"github.com/stoker-k8s/stoker/templates/hot"
	"github.com/stoker-k8s/stoker/templates/node"
	"github.com/stoker-k8s/stoker/templates/spec"
)

const (
	templateFile    = "cluster.yaml"
	environmentFile = "environment.yaml"
	parametersFile  = "parameters.yaml"
)

// build returns c's stack once it has passed the validator.
func build(c *spec.Cluster) (*hot.Stack, error) {
	if err := node.Check(c); err != nil {
		return nil, err
	}
	stack, err := hot.Cluster(c)
	if err != nil {
		return nil, err
	}
	input := lint.Stack{
		Template:     lint.File{Name: templateFile, Data: stack.Template},
		Environments: []lint.File{{Name: environmentFile, Data: stack.Environment}},
		Files:        map[string][]byte{},
		Parameters:   map[string]any{},
	}
	for name, content := range stack.Files {
		input.Files[name] = []byte(content)
	}
	for name, value := range stack.Parameters {
		input.Parameters[name] = value
	}
	if err := lint.Check(input, lint.Options{RequireParameters: true}).Err(); err != nil {
		return nil, fmt.Errorf("the generated stack is not valid, and was not submitted:\n%w", err)
	}
	return stack, nil
}

// Render returns c's stack as files, and under user-data/ what each role's nodes get, in readable form.
// It needs no cloud, holds no secret, and gives the same bytes for the same spec.
func Render(c *spec.Cluster) ([]driver.File, error) {
	stack, err := build(c)
	if err != nil {
		return nil, err
	}
	parameters, err := yaml.Marshal(map[string]any{"parameters": stack.Parameters})
	if err != nil {
		return nil, err
	}
	files := []driver.File{
		{Path: templateFile, Content: stack.Template},
		{Path: environmentFile, Content: stack.Environment},
		{Path: parametersFile, Content: parameters},
	}
	for name, content := range stack.Files {
		files = append(files, driver.File{Path: name, Content: []byte(content)})
	}
	for role, userData := range stack.UserData {
		for _, file := range userData.Files {
			files = append(files, driver.File{Path: path.Join("user-data", string(role), file.Path), Content: []byte(file.Content)})
		}
	}
	slices.SortFunc(files, func(a, b driver.File) int { return cmp.Compare(a.Path, b.Path) })
	return files, nil
}

// Validate reports whether c makes a stack that Heat will take.
func (*Backend) Validate(c *spec.Cluster) error {
	_, err := build(c)
	return err
}
