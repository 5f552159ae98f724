package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stoker-k8s/stoker/heatgen/internal/props"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func providerRule() rule {
	return rule{
		name: "provider",
		doc:  "A template that the registry puts in place of a type must offer that type's required properties and its attributes.",
		stack: func(p reporter, s *stack) {
			for _, r := range s.resources {
				if r.target.Entry == nil || r.typ == nil || r.external() {
					continue
				}
				lookup := r.lookup()
				lookup.Ignore = r.target
				replaced, _ := lookup.Resolve(r.typeName().Str)
				if facade, _ := s.describe(replaced); facade != nil {
					checkProvider(p, r, facade)
				}
			}
		},
	}
}

func checkProvider(p reporter, r *resource, facade *props.Type) {
	fail := func(format string, args ...any) {
		p.errorf(r.target.Entry.Pos, "%s replaces %s, so it %s", r.target.Name, r.typeName().Str, fmt.Sprintf(format, args...))
	}
	for _, wanted := range facade.Properties.Fields {
		kind := wanted.Kind
		if kind == value.Int {
			kind = value.Float
		}
		if own := r.typ.Properties.Field(wanted.Name); own == nil && wanted.Required {
			fail("needs a parameter %q", wanted.Name)
		} else if own != nil && own.Kind != kind {
			fail("must take %s for %q", kind, wanted.Name)
		}
	}
	for _, own := range r.typ.Properties.Fields {
		if own.Required && facade.Properties.Field(own.Name) == nil {
			fail("needs a default for %q, which that type does not have", own.Name)
		}
	}
	missing := slices.DeleteFunc(slices.Clone(facade.Attributes), func(name string) bool { return slices.Contains(r.typ.Attributes, name) })
	if len(missing) > 0 {
		fail("needs the outputs %s", strings.Join(missing, ", "))
	}
}
