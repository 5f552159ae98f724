package lint

func lateFailureRule() rule {
	const name = "late-failure"
	return rule{
		name: name,
		doc: "Warns of a fault that Heat overlooks when it accepts a stack: in outputs, metadata and nested stacks, " +
			"beside a reference to a resource, or under a condition that has no value.",
		// It runs even if it is turned off, because limits and some other warnings come to light only here.
		passes: func(c *checker) { c.walk(&pass{rule: name, note: "may fail after Heat has accepted the stack"}) },
	}
}
