package plainstack

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/stoker-k8s/stoker/driver/openstack"
	"github.com/stoker-k8s/stoker/driver/openstack/heat"
	"github.com/stoker-k8s/stoker/heatgen/lint"
)

// ErrInvalid means that the findings returned with it hold an error.
var ErrInvalid = errors.New("the template is not valid")

// Input is a stack on disk, and how to run it.
type Input struct {
	// Name is that of a new stack, and empty for an update.
	Name string
	// Template and Environments are paths.
	Template     string
	Environments []string
	Parameters   map[string]string
	Tags         []string
	Timeout      time.Duration
	Rollback     *bool
	// Existing makes an update keep all that it does not give, the template too.
	Existing        bool
	ClearParameters []string

	Lint lint.Options
	// SkipChecks leaves it to Heat to judge a template that could be read.
	SkipChecks bool
}

// Submission is an input that has been read and checked.
type Submission struct {
	request  heat.Request
	existing bool
	secrets  []string
}

var stackName = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9_.-]{0,254}$`)

// Load reads and checks the input without calling the cloud. The findings may hold warnings also
// when there is no error.
func Load(in Input) (*Submission, lint.Findings, error) {
	if in.Name != "" && !stackName.MatchString(in.Name) {
		return nil, nil, fmt.Errorf("stack name %q: start with a letter, then use up to 254 letters, digits, _, . and -", in.Name)
	}
	if slices.Contains(in.Tags, openstack.ClusterTag) {
		return nil, nil, fmt.Errorf("the tag %q is kept for the stacks of clusters", openstack.ClusterTag)
	}
	s := &Submission{existing: in.Existing, request: heat.Request{
		Name: in.Name, Parameters: in.Parameters, Tags: in.Tags,
		Timeout: in.Timeout, Rollback: in.Rollback, ClearParameters: in.ClearParameters,
	}}
	if in.Template == "" {
		// Without the template there is no telling which parameters are hidden.
		s.secrets = slices.Collect(maps.Values(in.Parameters))
		return s, nil, nil
	}

	paths := lint.Paths{Template: in.Template, Environments: in.Environments, Parameters: map[string]any{}}
	for name, value := range in.Parameters {
		paths.Parameters[name] = value
	}
	in.Lint.RequireParameters = !in.Existing
	files, findings, err := lint.Load(paths, in.Lint)
	switch {
	case err != nil:
		return nil, nil, err
	case files == nil, !findings.Valid() && !in.SkipChecks:
		return nil, findings, ErrInvalid
	case in.SkipChecks:
		findings = nil
	}
	s.request.Template, s.request.Files, s.request.EnvironmentFiles = files.Template, files.Files, files.EnvironmentFiles
	return s, findings, s.settleParameters()
}

// settleParameters notes the values of hidden parameters, and makes a given parameter win over an
// environment file's. Heat has it the other way round, so the value goes into a last file.
func (s *Submission) settleParameters() error {
	req := &s.request
	hidden := hiddenParameters(req.Template)
	overrides := map[string]string{}
	for _, file := range req.EnvironmentFiles {
		var env struct {
			Parameters map[string]yaml.Node `yaml:"parameters"`
			Defaults   map[string]yaml.Node `yaml:"parameter_defaults"`
		}
		_ = yaml.Unmarshal([]byte(req.Files[file]), &env) // Faults are for the linter and Heat to report.
		for _, name := range hidden {
			s.secrets = append(s.secrets, env.Parameters[name].Value, env.Defaults[name].Value)
		}
		for name, value := range req.Parameters {
			if _, both := env.Parameters[name]; !both {
				continue
			}
			if slices.Contains(hidden, name) {
				return fmt.Errorf("the hidden parameter %q is also set in %s, and Heat would use that value\n  remove it there, or move it to parameter_defaults", name, file)
			}
			overrides[name] = value
		}
	}
	for _, name := range hidden {
		s.secrets = append(s.secrets, req.Parameters[name])
	}
	if len(overrides) == 0 {
		return nil
	}
	const file = "stoker-parameters.json"
	text, err := json.Marshal(map[string]any{"parameters": overrides})
	req.Files[file], req.EnvironmentFiles = string(text), append(req.EnvironmentFiles, file)
	req.Parameters = maps.Clone(req.Parameters)
	maps.DeleteFunc(req.Parameters, func(name, _ string) bool { _, moved := overrides[name]; return moved })
	return err
}

func hiddenParameters(template []byte) []string {
	var parsed struct {
		Parameters map[string]struct{ Hidden string }
	}
	_ = yaml.Unmarshal(template, &parsed) // Faults are for the linter and Heat to report.
	var names []string
	for name, parameter := range parsed.Parameters {
		if !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(parameter.Hidden)) {
			names = append(names, name)
		}
	}
	return names
}
