package spec

import "github.com/stoker-k8s/stoker/templates/spec/label"

// warnOfIdleSettings names the supported labels that other settings leave without effect.
func (c *Cluster) warnOfIdleSettings(r *report) {
	idle := func(condition bool, reason string, names ...string) {
		for _, name := range names {
			if condition && c.Labels[name] != "" {
				r.warnf("label %s has no effect: %s", name, reason)
			}
		}
	}
	idle(!c.MasterLBEnabled, "master_lb_enabled is false", label.MasterLBProvider.Name)
	idle(label.MasterLBFloatingIPEnabled.Get(c.Labels) != c.APIFloatingIP(),
		"without a load balancer, floating_ip_enabled decides", label.MasterLBFloatingIPEnabled.Name)
	idle(!c.Balancer().Octavia(), "the cluster has no Octavia load balancer",
		label.OctaviaProvider.Name, label.OctaviaLBAlgorithm.Name, label.OctaviaLBHealthcheck.Name)
	idle(c.OwnNetwork(), "fixed_subnet has its own range, which the label stands for only in an offline render", label.FixedSubnetCIDR.Name)
	idle(label.BootVolumeSize.Get(c.Labels) == 0, "boot_volume_size is 0", label.BootVolumeType.Name)
	idle(label.EtcdVolumeSize.Get(c.Labels) == 0, "etcd_volume_size is 0", label.EtcdVolumeType.Name)
	idle(c.DockerVolumeSize == 0, "docker_volume_size is not set", label.DockerVolumeType.Name)
	inForce := c.podRangeLabel().Name
	for _, name := range []string{label.CalicoIPv4Pool.Name, label.CiliumIPv4Pool.Name, label.FlannelNetworkCIDR.Name} {
		idle(name != inForce, "with this network_driver, the pod range is "+inForce, name)
	}
	if !c.OwnNetwork() && c.Template.ExternalNetworkID == "" {
		r.warnf("the template has no external_network_id, so the nodes reach nothing outside their own subnet")
	}
}
