// Package nova describes Nova's servers for package heatgen.
// Each field is the property of the same name in Heat's resource reference.
package nova

import (
	"github.com/stoker-k8s/stoker/heatgen"
	"github.com/stoker-k8s/stoker/heatgen/resource/cinder"
	"github.com/stoker-k8s/stoker/heatgen/resource/neutron"
)

// Server is OS::Nova::Server.
type Server struct {
	Name                 heatgen.String  `hot:"name"`
	Image                heatgen.String  `hot:"image"`
	ImageUpdatePolicy    heatgen.String  `hot:"image_update_policy"`
	Flavor               heatgen.String  `hot:"flavor"`
	FlavorUpdatePolicy   heatgen.String  `hot:"flavor_update_policy"`
	KeyName              heatgen.String  `hot:"key_name"`
	AvailabilityZone     heatgen.String  `hot:"availability_zone"`
	Networks             []Network       `hot:"networks"`
	BlockDeviceMappingV2 []BlockDevice   `hot:"block_device_mapping_v2"`
	SchedulerHints       heatgen.Map     `hot:"scheduler_hints"`
	ConfigDrive          heatgen.Boolean `hot:"config_drive"`
	Metadata             heatgen.Map     `hot:"metadata"`
	Tags                 heatgen.List    `hot:"tags"`
	UserDataFormat       heatgen.String  `hot:"user_data_format"`
	UserDataUpdatePolicy heatgen.String  `hot:"user_data_update_policy"`
	UserData             heatgen.String  `hot:"user_data"`
}

// ResourceType implements heatgen.Resource.
func (Server) ResourceType() string { return "OS::Nova::Server" }

// Network is one interface of a server.
type Network struct {
	Port    heatgen.ID[neutron.Port]    `hot:"port"`
	Network heatgen.ID[neutron.Network] `hot:"network"`
	Subnet  heatgen.ID[neutron.Subnet]  `hot:"subnet"`
	FixedIP heatgen.String              `hot:"fixed_ip"`
}

// BlockDevice is one disk of a server. BootIndex is 0 for the boot disk and -1 for others.
type BlockDevice struct {
	VolumeID            heatgen.ID[cinder.Volume] `hot:"volume_id"`
	Image               heatgen.String            `hot:"image"`
	SnapshotID          heatgen.String            `hot:"snapshot_id"`
	VolumeSize          heatgen.Number            `hot:"volume_size"`
	BootIndex           heatgen.Number            `hot:"boot_index"`
	DeviceName          heatgen.String            `hot:"device_name"`
	DeleteOnTermination heatgen.Boolean           `hot:"delete_on_termination"`
}

// ServerGroup is OS::Nova::ServerGroup.
type ServerGroup struct {
	Name     heatgen.String `hot:"name"`
	Policies heatgen.List   `hot:"policies"`
}

// ResourceType implements heatgen.Resource.
func (ServerGroup) ResourceType() string { return "OS::Nova::ServerGroup" }
