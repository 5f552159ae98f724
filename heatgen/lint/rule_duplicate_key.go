package lint

import "github.com/stoker-k8s/stoker/heatgen/internal/fault"

func duplicateKeyRule() rule {
	return rule{
		name:     fault.DuplicateKey,
		doc:      "Warns of a key that a map has twice. Heat silently keeps the last.",
		once:     reporter.adoptFromFiles,
		template: reporter.adoptFromTemplate,
	}
}
