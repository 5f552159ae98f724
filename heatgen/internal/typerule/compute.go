package typerule

import (
	"slices"
	"strings"

	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func computeRules() map[string]rule {
	return map[string]rule{
		"OS::Nova::Server":       server,
		"OS::Nova::Quota":        quota,
		"OS::Cinder::Quota":      quota,
		"OS::Cinder::Volume":     volume,
		"OS::Cinder::VolumeType": volumeType,
		"OS::Glance::Image":      image,
		"OS::Glance::WebImage":   webImage,
		"OS::Zun::Container":     zunContainer,
	}
}

func server(f fields) {
	if f.is("user_data_format", "SOFTWARE_CONFIG") && f.Metadata != nil && f.Properties.Evaluator.Eval(f.Metadata).Get("deployments") != nil {
		f.failf("user_data_format", "keeps the metadata key \"deployments\" for itself when user_data_format is SOFTWARE_CONFIG")
	}
	serverDisks(f)
	for _, network := range f.each("networks") {
		serverNetwork(network)
		if network.given("port") {
			f.refuses(f.set, "security_groups", "with a port in networks; put them on the port")
		}
		if network.set("allocate_network") && len(f.get("networks").Items) > 1 {
			network.failf("allocate_network", "takes no other network beside allocate_network")
		}
	}
	// Heat reads these too, so they are evaluated even in a nested stack.
	for _, name := range []string{"flavor", "tags", "personality"} {
		f.get(name)
	}
	const defaultMetadataQuota = 128
	if metadata := f.get("metadata"); metadata != nil && len(metadata.Keys) > defaultMetadataQuota {
		f.failf("metadata", "takes %d items of metadata under Nova's default quota", defaultMetadataQuota)
	}
}

func serverDisks(f fields) {
	const first, second = "block_device_mapping", "block_device_mapping_v2"
	f.atMostOne(f.set, first, second)
	unknown := func(name string) bool {
		v := f.get(name)
		return v.Is(value.Unknown) || len(f.each(name)) != len(v.Elements())
	}
	mayBoot := !f.absent("image") || unknown(first) || unknown(second)
	for _, disk := range f.each(first) {
		mayBoot = mayBoot || !disk.isNot("device_name", "vda")
		disk.atMostOne(disk.given, "volume_id", "snapshot_id")
		disk.atLeastOne(disk.absent, "volume_id", "snapshot_id")
	}
	bootDisks := len(those([]string{"image"}, f.given))
	for _, disk := range f.each(second) {
		sources := []string{"volume_id", "snapshot_id", "image"}
		ephemeral := "ephemeral_format"
		if !disk.empty("ephemeral_size") {
			ephemeral = "ephemeral_size"
		}
		disk.atMostOne(disk.given, append(sources, "swap_size", ephemeral)...)
		disk.atLeastOne(disk.absent, append(sources, "swap_size", ephemeral)...)
		if len(those(sources, disk.absent)) < len(sources) && !disk.set("boot_index") {
			mayBoot = true
			if disk.empty("boot_index") && slices.ContainsFunc(sources, disk.given) {
				bootDisks++
			}
		}
	}
	if !mayBoot {
		f.failf("image", "needs an image or a volume to boot from")
	}
	if bootDisks > 1 {
		f.failf(second, "has more than one thing to boot from; give the other disks a boot_index of -1")
	}
}

func serverNetwork(n fields) {
	if n.empty("allocate_network") {
		n.atLeastOne(n.absent, "network", "port", "subnet", "allocate_network")
	}
	if n.set("allocate_network") {
		for _, other := range []string{"network", "port", "subnet", "fixed_ip", "floating_ip", "port_extra_properties", "tag"} {
			n.refuses(n.given, other, "with allocate_network")
		}
	}
	portOrAddress(n)
	if n.given("network") && n.absent("port") && n.absent("subnet") {
		n.refuses(n.given, "floating_ip", "without a subnet or a port")
	}
}

func portOrAddress(network fields) {
	if network.given("port") {
		network.refuses(network.set, "fixed_ip", "with a port")
	}
}

func volume(f fields) {
	if !f.empty("backup_id") {
		return
	}
	f.atMostOne(f.set, "snapshot_id", "source_volid", "image")
	if f.empty("snapshot_id") && f.empty("source_volid") {
		f.needs(f.absent, "size", "unless it is made from a snapshot, a volume or a backup")
	}
}

func volumeType(f fields) {
	if f.set("is_public") {
		f.refuses(f.set, "projects", "unless is_public is false")
	}
}

func image(f fields) {
	if format, _ := f.text("container_format"); slices.Contains([]string{"ami", "ari", "aki"}, format) && f.isNot("disk_format", format) {
		f.failf("disk_format", "needs the same disk_format and container_format for ami, ari and aki")
	}
}

func webImage(f fields) {
	image(f)
	if f.isNot("visibility", "shared") {
		f.refuses(f.set, "members", "unless visibility is shared")
	}
}

func zunContainer(f fields) {
	if policy, ok := f.text("restart_policy"); ok && f.isNot("restart_policy", "always", "unless-stopped", "on-failure", "no") {
		if retries, ok := strings.CutPrefix(policy, "on-failure:"); !ok || strings.Contains(retries, ":") {
			f.failf("restart_policy", "takes the restart_policy no, always, unless-stopped, on-failure or on-failure:COUNT")
		}
	}
	for _, mount := range f.each("mounts") {
		mount.atLeastOne(mount.absent, "volume_id", "volume_size")
		mount.atMostOne(mount.set, "volume_id", "volume_size")
	}
	for _, network := range f.each("networks") {
		network.atLeastOne(network.absent, "network", "port")
		portOrAddress(network)
	}
}
