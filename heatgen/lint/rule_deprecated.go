package lint

func deprecatedRule() rule {
	return rule{
		name: "deprecated",
		doc:  "Warns of a type or a property that Heat has deprecated or hidden.",
		stack: func(p reporter, s *stack) {
			for _, r := range s.resources {
				if r.typ == nil {
					continue
				}
				if r.typ.Retired {
					p.warnf(r.typeName().Pos, "%s is deprecated", r.target.Name)
				}
				for key := range r.definition.Get("properties").Entries() {
					if field := r.typ.Properties.Field(key.Str); field != nil && field.Retired && !r.typ.Retired {
						p.warnf(key.Pos, "property %q of %s is deprecated", key.Str, r.target.Name)
					}
				}
			}
		},
	}
}
