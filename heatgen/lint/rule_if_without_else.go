package lint

func ifWithoutElseRule() rule {
	return rule{
		name: "if-without-else",
		doc: "Within a resource, an if with two arguments must not have a false condition. " +
			"The specification allows that, but Heat 19 fails on it with an internal error.",
		stack: func(p reporter, s *stack) {
			for _, r := range s.definitions {
				for _, c := range r.calls {
					if c.Omits() {
						p.errorf(c.Pos, "Heat fails on this if, because its condition is false; give it a third argument")
					}
				}
			}
		},
	}
}
