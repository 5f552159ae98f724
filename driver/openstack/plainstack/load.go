package plainstack

import (
	"errors"
	"fmt"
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
	// Parameters holds a string or a []string for each name.
	Parameters map[string]any
	// Tags, if nil, stay as they are in an update.
	Tags     []string
	Timeout  time.Duration
	Rollback *bool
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
		Name: in.Name, Parameters: map[string]string{}, ListParameters: map[string][]string{}, Tags: in.Tags,
		Timeout: in.Timeout, Rollback: in.Rollback, ClearParameters: in.ClearParameters,
	}}
	for name, value := range in.Parameters {
		if list, ok := value.([]string); ok {
			s.request.ListParameters[name] = list
		} else {
			s.request.Parameters[name] = fmt.Sprint(value)
		}
	}
	if in.Template == "" {
		return s, nil, nil
	}

	paths := lint.Paths{Template: in.Template, Environments: in.Environments, Parameters: in.Parameters}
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
	s.secrets = hiddenValues(s.request)
	return s, findings, nil
}

// hiddenValues returns what the request gives for the hidden parameters of its template.
// Faults in the documents are for the linter and Heat to report.
func hiddenValues(req heat.Request) []string {
	var template struct {
		Parameters map[string]struct{ Hidden string }
	}
	_ = yaml.Unmarshal(req.Template, &template)
	environments := make([]struct {
		Parameters map[string]yaml.Node `yaml:"parameters"`
		Defaults   map[string]yaml.Node `yaml:"parameter_defaults"`
	}, len(req.EnvironmentFiles))
	for i, file := range req.EnvironmentFiles {
		_ = yaml.Unmarshal([]byte(req.Files[file]), &environments[i])
	}
	var values []string
	for name, parameter := range template.Parameters {
		if slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(parameter.Hidden)) {
			continue
		}
		values = append(append(values, req.Parameters[name]), req.ListParameters[name]...)
		for _, env := range environments {
			values = append(values, env.Parameters[name].Value, env.Defaults[name].Value)
		}
	}
	return values
}
