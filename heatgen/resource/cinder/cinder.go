// Package cinder describes Cinder's volumes for package heatgen.
// Each field is the property of the same name in Heat's resource reference.
package cinder

import "github.com/stoker-k8s/stoker/heatgen"

// Volume is OS::Cinder::Volume.
type Volume struct {
	Name             heatgen.String `hot:"name"`
	Description      heatgen.String `hot:"description"`
	Size             heatgen.Number `hot:"size"`
	VolumeType       heatgen.String `hot:"volume_type"`
	Image            heatgen.String `hot:"image"`
	SnapshotID       heatgen.String `hot:"snapshot_id"`
	AvailabilityZone heatgen.String `hot:"availability_zone"`
	Metadata         heatgen.Map    `hot:"metadata"`
}

// ResourceType implements heatgen.Resource.
func (Volume) ResourceType() string { return "OS::Cinder::Volume" }
