package lint

import "github.com/stoker-k8s/stoker/heatgen/internal/fault"

func syntaxRule() rule {
	return rule{
		name:      fault.Syntax,
		doc:       "A file must be UTF-8, and one document of YAML 1.1 or JSON without tags or repeated anchors.",
		essential: true,
		once:      reporter.adoptFromFiles,
		template:  reporter.adoptFromTemplate,
	}
}
