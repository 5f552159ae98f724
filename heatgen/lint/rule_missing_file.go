package lint

import "github.com/stoker-k8s/stoker/heatgen/internal/fault"

func missingFileRule() rule {
	return rule{
		name:      fault.MissingFile,
		doc:       "Each file that get_file, a type or the registry names must be there, even in a branch that is not taken.",
		essential: true,
		once:      reporter.adoptFromFiles,
		stack: func(p reporter, s *stack) {
			for _, r := range s.resources {
				if r.target.Template && s.bundle.Files[r.target.Name] == nil {
					p.errorf(r.typeName().Pos, "template %s is not collected, because its name does not stand under a key \"type\"",
						r.typeName().Describe())
				}
			}
		},
	}
}
