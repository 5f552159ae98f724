package lint

import (
	"slices"
	"strings"

	"github.com/stoker-k8s/stoker/heatgen/internal/eval"
	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func deletionPolicyRule() rule {
	return rule{
		name:  "deletion-policy",
		doc:   "deletion_policy is Delete, Retain or, for a volume, Snapshot. Lower case needs version 2016-10-14.",
		stack: checkDeletionPolicies,
	}
}

func checkDeletionPolicies(p reporter, s *stack) {
	allowed := []string{"Delete", "Retain", "Snapshot"}
	if s.template.version >= eval.Newton {
		allowed = append(allowed, "delete", "retain", "snapshot")
	}
	for _, r := range s.definitions {
		written := r.definition.Get("deletion_policy")
		if !written.Is(value.String) && !written.Is(value.Map) {
			continue
		}
		switch policy := s.eval.Eval(written); {
		case !policy.MayBe(value.String, value.Null, value.Omitted), policy.Is(value.String) && !slices.Contains(allowed, policy.Str):
			p.errorf(policy.Pos, "%s is no deletion policy%s", policy.Describe(), fault.Choices(policy, allowed))
		case strings.EqualFold(policy.Str, "snapshot") && s.checks(r.enabled) && r.validated() && r.typ != nil && !r.typ.Snapshots:
			p.errorf(policy.Pos, "%s cannot be snapshotted when it is deleted", r.typeName().Str)
		}
	}
}
