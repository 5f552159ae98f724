package lint

import (
	"cmp"

	"github.com/stoker-k8s/stoker/heatgen/internal/eval"
	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/source"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func versionRule() rule {
	return rule{
		name:      "version",
		doc:       "heat_template_version must be the date of a HOT version, or a release name from newton to wallaby.",
		essential: true,
		// Heat reads the version and the parameters of every template that it is sent, used or not.
		once: func(p reporter, c *checker) {
			for _, doc := range c.bundle.Nested {
				checkVersion(p, c.template(doc))
			}
		},
		template: checkVersion,
	}
}

func checkVersion(p reporter, t *template) {
	if t.root == nil || t.generated || t.cloudFormationKey() != nil && !t.usable() {
		return
	}
	name := t.root.Get(versionKey)
	if name == nil {
		p.errorf(t.root.Pos, "this is no template: it has no %s", versionKey)
	} else if _, ok := eval.LookupVersion(name.Str); !ok {
		p.errorf(name.Pos, "%s is no HOT version%s", name.Describe(), fault.Choices(name, eval.VersionNames()))
	}
}

// cloudFormationKey returns the key that gives a version of CloudFormation's format, or nil.
func (t *template) cloudFormationKey() *value.Node {
	return cmp.Or(t.root.Key(source.VersionKeys[1]), t.root.Key(source.VersionKeys[2]))
}
