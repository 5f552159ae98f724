package lint

import "strings"

func resourceTypeRule() rule {
	return rule{
		name: "resource-type",
		doc:  "A type must be one of Heat's, an entry of the registry, or a file whose name ends in .yaml or .template.",
		stack: func(p reporter, s *stack) {
			for _, r := range s.resources {
				switch name := r.typeName(); {
				case name == nil || s.halted:
				case r.looped:
					p.errorf(name.Pos, "the registry maps %s in a circle", name.Describe())
				case r.target.Name != "":
				case strings.HasSuffix(name.Str, ".yml") || strings.HasSuffix(name.Str, ".json"):
					p.errorf(name.Pos, "there is no type %s; the name of a nested template must end in .yaml or .template", name.Describe())
				case s.registry.Entry(name.Str) != nil:
					p.errorf(name.Pos, "the registry maps %s to %s, which is no type and does not end in .yaml or .template",
						name.Describe(), s.registry.Entry(name.Str).Describe())
				default:
					p.errorf(name.Pos, "there is no type %s%s", name.Describe(), s.hint(name, append(s.opts.Schemas.Names(), s.registry.Names()...)))
				}
			}
		},
	}
}
