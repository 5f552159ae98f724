package lint

import "github.com/stoker-k8s/stoker/heatgen/internal/fault"

// Rule describes a check.
type Rule struct {
	Name string
	Doc  string
	// Essential is set for a rule that cannot be turned off, because nothing can be checked after its findings.
	Essential bool
}

// rule is a check, with the occasions on which it runs. Each hook may be nil.
type rule struct {
	name      fault.Kind
	doc       string
	essential bool

	// once runs first, on the files as a whole.
	once func(p reporter, c *checker)
	// template runs on each template, when a stack first uses it.
	template func(p reporter, t *template)
	// stack runs on the root stack and each nested one, in every pass.
	stack func(p reporter, s *stack)
	// passes goes over the stack again, after the pass that imitates Heat.
	passes func(c *checker)
}

func allRules() []rule {
	return []rule{
		syntaxRule(),
		limitRule(),
		missingFileRule(),
		versionRule(),
		sectionRule(),
		environmentRule(),
		parameterRule(),
		parameterValueRule(),
		parameterGroupRule(),
		conditionRule(),
		resourceRule(),
		outputRule(),
		functionRule(),
		ifWithoutElseRule(),
		referenceRule(),
		attributeRule(),
		cycleRule(),
		resourceTypeRule(),
		providerRule(),
		unknownPropertyRule(),
		requiredPropertyRule(),
		propertyValueRule(),
		typeRuleRule(),
		deletionPolicyRule(),
		quotaRule(),

		lateFailureRule(),
		otherBranchRule(),
		duplicateKeyRule(),
		unusedParameterRule(),
		hiddenOutputRule(),
		functionVersionRule(),
		listenerSwitchRule(),
		deprecatedRule(),
		notCheckedRule(),
	}
}

// Rules lists the rules, those that find errors first.
func Rules() []Rule {
	var rules []Rule
	for _, r := range allRules() {
		rules = append(rules, Rule{Name: string(r.name), Doc: r.doc, Essential: r.essential})
	}
	return rules
}
