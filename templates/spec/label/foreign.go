package label

// A foreignGroup holds labels of Magnum's other drivers that share one explanation.
type foreignGroup struct {
	// names are separated by spaces.
	names string
	doc   string
}

// foreignTables make those labels known by name. A declaration of the same name takes precedence.
var foreignTables = []struct {
	status Status
	groups []foreignGroup
}{{Ignored, ignoredLabels}, {Obsolete, obsoleteLabels}}

// ignoredLabels say what each group would set.
var ignoredLabels = []foreignGroup{
	{"api_server_floating_ip", "An existing floating IP for the API."},
	{"api_server_lb_availability_zone api_server_lb_flavor", "Placement and size of the API load balancer."},
	{"auto_healing_controller auto_healing_enabled magnum_auto_healer_tag", "Automatic repair of nodes."},
	{"auto_scaling_enabled autoscaler_tag max_node_count min_node_count", "The cluster autoscaler."},
	{"boot_volume_availability_zone etcd_blockdevice_volume_az", "Cinder zone of a volume."},
	{"calico_ipv4pool_ipip calico_tag", "The Calico add-on."},
	{"cilium_hubble_ui_enabled cilium_tag", "The Cilium add-on."},
	{`cinder_csi_enabled cinder_csi_plugin_tag csi_cinder_allow_volume_expansion csi_cinder_availability_zone
		csi_cinder_fstype csi_cinder_reclaim_policy csi_cinder_volume_binding_mode`, "The Cinder CSI add-on."},
	{"cloud_provider_enabled cloud_provider_tag", "The OpenStack cloud controller."},
	{"control_plane_availability_zones different_failure_domain", "Spreading nodes over zones."},
	{`csi_attacher_tag csi_liveness_probe_tag csi_node_driver_registrar_tag csi_provisioner_tag
		csi_resizer_tag csi_snapshotter_tag`, "Version of a CSI sidecar."},
	{"etcd_blockdevice_type", "Kind of disk for etcd."},
	{"extra_network_name extra_network_names", "More networks for the nodes."},
	{"flannel_backend flannel_tag", "The flannel add-on."},
	{`ingress_controller ingress_controller_role nginx_ingress_controller_chart_tag nginx_ingress_controller_tag
		octavia_ingress_controller_tag traefik_ingress_controller_tag`, "The ingress add-on."},
	{"k8s_keystone_auth_tag keystone_auth_enabled", "Keystone login to Kubernetes."},
	{"kube_dashboard_enabled kube_dashboard_version metrics_scraper_tag", "The dashboard add-on."},
	{"manila_csi_enabled manila_csi_plugin_tag manila_csi_share_network_id", "The Manila CSI add-on."},
	{"metrics_server_chart_tag metrics_server_enabled", "The metrics-server add-on."},
	{`cluster_basic_auth_secret cluster_root_domain_name grafana_admin_passwd monitoring_enabled
		monitoring_ingress_enabled monitoring_interval_seconds monitoring_retention_days monitoring_retention_size
		monitoring_storage_class_name prometheus_adapter_chart_tag prometheus_adapter_configmap
		prometheus_adapter_enabled`, "The monitoring add-on."},
	{"node_problem_detector_tag npd_enabled", "The node-problem-detector add-on."},
}

// obsoleteLabels say what takes each group's place.
var obsoleteLabels = []foreignGroup{
	{"calico_cni_tag calico_kube_controllers_tag", "Replaced by calico_tag."},
	{"capi_helm_chart_version", "stoker's own version decides how a cluster is built."},
	{"cert_manager_api", "kubeadm always lets the controller manager sign certificates."},
	{"containerd_tarball_sha256 containerd_tarball_url containerd_version", "The node image (image_id) brings the container runtime."},
	{"draino_tag", "Replaced by auto_healing_enabled."},
	{"flannel_cni_tag", "Replaced by flannel_tag and the node image's CNI plugins."},
	{`grafana_tag influx_grafana_dashboard_enabled prometheus_monitoring prometheus_operator_chart_tag
		prometheus_tag`, "Replaced by monitoring_enabled."},
	{"heapster_enabled", "Replaced by metrics_server_enabled."},
	{"heat_container_agent_tag", "Nodes run no agent: cloud-init or Ignition sets them up."},
	{"helm_client_sha256 helm_client_tag helm_client_url", "Nodes download no Helm; run Helm from your own machine."},
	{"hyperkube_prefix", "Replaced by container_infra_prefix."},
	{"kube_image_digest", "The node image (image_id) brings the Kubernetes binaries."},
	{"ostree_commit ostree_remote selinux_mode", "The node image (image_id) decides the operating system and its policy."},
	{"rexray_preempt", "Replaced by cinder_csi_enabled."},
	{"swarm_strategy", "Swarm is gone, and nothing replaces it."},
	{"system_pods_initial_delay system_pods_timeout", "kubeadm writes the probes of the system pods."},
	{"tiller_enabled tiller_namespace tiller_tag", "Helm 3 needs no Tiller."},
	{"use_podman", "kubelet runs on the host, and the control plane in static pods."},
}
