package lint

import (
	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/source"
)

func notCheckedRule() rule {
	return rule{
		name: fault.NotChecked,
		doc:  "Warns of what stoker does not look into: anything named by a URL, and templates in CloudFormation's format.",
		once: reporter.adoptFromFiles,
		template: func(p reporter, t *template) {
			if key := t.cloudFormationKey(); key != nil && !t.usable() {
				p.warnf(key.Pos, "this template is in CloudFormation's format, and is not checked")
			}
		},
		stack: func(p reporter, s *stack) {
			for _, r := range s.resources {
				if location := r.definition.Get("properties").Get("TemplateURL"); location != nil && r.is("AWS::CloudFormation::Stack") {
					p.warnf(location.Pos, "this URL is not checked: %v", source.ErrRemote)
				}
			}
		},
	}
}
