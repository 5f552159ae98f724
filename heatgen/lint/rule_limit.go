package lint

import "github.com/stoker-k8s/stoker/heatgen/internal/fault"

// maxGroupSize is ten times what Heat allows by default.
const maxGroupSize = 10 * heatMaxResources

func limitRule() rule {
	return rule{
		name:      fault.Limit,
		doc:       "A stack must not include itself, or be larger than stoker will read or evaluate.",
		essential: true,
		once:      reporter.adoptFromFiles,
		template:  reporter.adoptFromTemplate,
		stack: func(p reporter, s *stack) {
			for _, r := range s.resources {
				if size := r.groupSize(); size.Numeric() && size.Num > maxGroupSize {
					p.errorf(size.Pos, "a group has at most %d members, not %s", maxGroupSize, size.Describe())
				}
				if r.nests() && s.depth == maxDepth {
					p.errorf(r.name.Pos, "stacks are nested more than %d deep", maxDepth)
				}
			}
		},
	}
}
