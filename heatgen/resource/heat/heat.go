// Package heat describes Heat's own resources for package heatgen.
// Each field is the property of the same name in Heat's resource reference.
package heat

import "github.com/stoker-k8s/stoker/heatgen"

// WaitConditionHandle is OS::Heat::WaitConditionHandle.
type WaitConditionHandle struct {
	SignalTransport heatgen.String `hot:"signal_transport"`
}

// ResourceType implements heatgen.Resource.
func (WaitConditionHandle) ResourceType() string { return "OS::Heat::WaitConditionHandle" }

// WaitCondition is OS::Heat::WaitCondition. Timeout is in seconds.
type WaitCondition struct {
	Handle  heatgen.ID[WaitConditionHandle] `hot:"handle"`
	Count   heatgen.Number                  `hot:"count"`
	Timeout heatgen.Number                  `hot:"timeout"`
}

// ResourceType implements heatgen.Resource.
func (WaitCondition) ResourceType() string { return "OS::Heat::WaitCondition" }

// Value is OS::Heat::Value.
type Value struct {
	Type  heatgen.String `hot:"type"`
	Value heatgen.Value  `hot:"value"`
}

// ResourceType implements heatgen.Resource.
func (Value) ResourceType() string { return "OS::Heat::Value" }
