package lint

import (
	"github.com/stoker-k8s/stoker/heatgen/internal/eval"
	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/source"
)

const quota fault.Kind = "quota"

// The defaults of max_resources_per_stack, max_nested_stack_depth and max_json_body_size.
const (
	heatMaxResources   = 1000
	heatMaxDepth       = 5
	heatMaxRequestSize = 1 << 20
)

func quotaRule() rule {
	return rule{
		name: quota,
		doc:  "A stack must keep to Heat's default limits: 1,000 resources, 5 levels of nesting, 512 KiB a template and 1 MiB a request.",
		once: func(p reporter, c *checker) {
			if c.bundle.Size > heatMaxRequestSize && !c.halted {
				p.warnf(c.start, "the files have %d bytes together; by default Heat takes %d in a request", c.bundle.Size, heatMaxRequestSize)
			}
		},
		template: func(p reporter, t *template) {
			if t.usable() && !t.generated && t.root.Size() > source.MaxTemplateSize {
				p.errorf(t.root.Pos, "the template has about %d bytes; by default Heat takes %d", t.root.Size(), source.MaxTemplateSize)
			}
			if count := t.section("resources").Len(); count > heatMaxResources {
				p.errorf(keyPos(t.root, "resources"), "there are %d resources; by default Heat takes %d", count, heatMaxResources)
			}
		},
		stack: checkStackQuota,
	}
}

func checkStackQuota(p reporter, s *stack) {
	if s.pass.hypothetical() {
		return
	}
	before := s.pass.resources
	for _, r := range s.resources {
		if r.enabled == eval.True {
			s.pass.resources += s.copies
		}
		if r.nests() && !r.inert() && s.depth == heatMaxDepth && (r.groupSize() == nil || !r.groupSize().Falsy()) {
			p.errorf(r.name.Pos, "this nests a stack %d deep; by default Heat allows %d", s.depth+1, heatMaxDepth)
		}
		if size := r.groupSize(); r.is(autoScalingGroup) && size.Numeric() && size.Num > heatMaxResources {
			p.errorf(size.Pos, "by default Heat takes %d resources in a stack", heatMaxResources)
		}
	}
	// Heat adds up the nested stacks only as it creates them.
	if s.parent != nil && !s.pass.imitating && before <= heatMaxResources && s.pass.resources > heatMaxResources {
		p.warnf(s.parent.name.Pos, "with this, the stack and its nested stacks have more than the %d resources that Heat takes by default", heatMaxResources)
	}
}
