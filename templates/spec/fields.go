package spec

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/stoker-k8s/stoker/internal/suggest"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// A setter reads one field of a cluster template from text. Empty text is Magnum's null.
type setter func(t *ClusterTemplate, text string) error

// noEffect is what a setter returns for a value that stoker accepts and does not act on. It gives the reason.
type noEffect string

func (reason noEffect) Error() string { return string(reason) }

// setters has each field of Magnum's cluster template, but for labels.
var setters = map[string]setter{
	"uuid":                store(label.String, "", func(t *ClusterTemplate) *string { return &t.UUID }),
	"name":                store(shortText, "", func(t *ClusterTemplate) *string { return &t.Name }),
	"image_id":            store(shortText, "", func(t *ClusterTemplate) *string { return &t.ImageID }),
	"flavor_id":           store(shortText, defaultFlavor, func(t *ClusterTemplate) *string { return &t.FlavorID }),
	"master_flavor_id":    store(shortText, "", func(t *ClusterTemplate) *string { return &t.MasterFlavorID }),
	"keypair_id":          store(shortText, "", func(t *ClusterTemplate) *string { return &t.KeypairID }),
	"external_network_id": store(shortText, "", func(t *ClusterTemplate) *string { return &t.ExternalNetworkID }),
	"fixed_network":       store(shortText, "", func(t *ClusterTemplate) *string { return &t.FixedNetwork }),
	"fixed_subnet":        store(shortText, "", func(t *ClusterTemplate) *string { return &t.FixedSubnet }),
	"cluster_distro":      store(shortText, "", func(t *ClusterTemplate) *string { return &t.ClusterDistro }),
	"tags":                store(asText(label.List(shortText)), "", func(t *ClusterTemplate) *string { return &t.Tags }),
	"dns_nameserver":      store(asText(nameservers), "", func(t *ClusterTemplate) *string { return &t.DNSNameserver }),
	"floating_ip_enabled": store(label.Bool, true, func(t *ClusterTemplate) *bool { return &t.FloatingIPEnabled }),
	"master_lb_enabled":   store(label.Bool, false, func(t *ClusterTemplate) *bool { return &t.MasterLBEnabled }),
	"docker_volume_size":  store(label.Int(0, label.MaxVolumeGB), 0, func(t *ClusterTemplate) *int { return &t.DockerVolumeSize }),
	"insecure_registry":   store(hostPattern, "", func(t *ClusterTemplate) *string { return &t.InsecureRegistry }),
	"http_proxy":          store(proxyURL, "", func(t *ClusterTemplate) *string { return &t.HTTPProxy }),
	"https_proxy":         store(proxyURL, "", func(t *ClusterTemplate) *string { return &t.HTTPSProxy }),
	"no_proxy":            store(asText(label.List(hostPattern)), "", func(t *ClusterTemplate) *string { return &t.NoProxy }),
	"network_driver":      setNetworkDriver,
	"volume_driver":       setVolumeDriver,

	"coe":          only(lowerText, "kubernetes", errors.New("stoker builds Kubernetes clusters only; write kubernetes")),
	"server_type":  only(lowerText, "vm", errors.New("stoker builds on virtual machines only; write vm")),
	"tls_disabled": only(label.Bool, false, errors.New("current Kubernetes serves its API over TLS only; write false")),

	"registry_enabled":      only(label.Bool, false, noEffect("nodes run no registry")),
	"docker_storage_driver": only(lowerText, "overlay2", noEffect("the node image sets up the container runtime's storage")),
	"apiserver_port":        only(label.Int(1, 65535), 6443, noEffect("the API listens on port 6443")),

	// These describe Magnum's record, not the cluster.
	"public": skip, "hidden": skip, "driver": skip, "links": skip,
	"created_at": skip, "updated_at": skip, "project_id": skip, "user_id": skip,
}

// setField sets a field and reports what is amiss, each message after the prefix where.
func (t *ClusterTemplate) setField(name, text, where string, r *report) {
	set := setters[name]
	if set == nil {
		r.failf("%sunknown field %.80q%s", where, name, fieldHint(name))
		return
	}
	if text = strings.TrimSpace(text); text == "-" { // How the openstack client prints null.
		text = ""
	}
	err := set(t, text)
	if reason, ok := errors.AsType[noEffect](err); ok {
		r.warnf("%s=%s has no effect: %s", name, text, reason)
	} else if err != nil {
		r.failAt(where+name+": ", err)
	}
}

func fieldHint(name string) string {
	if _, ok := label.Lookup(name); ok {
		return "; it is a label, so put it under labels"
	}
	if name == "node_count" || name == "master_count" {
		return "; it belongs to a cluster, so give it to `cluster create`"
	}
	names := append(slices.Collect(maps.Keys(setters)), labelsField)
	return cmp.Or(suggest.Hint(name, names), suggest.Hint(name+"_id", names))
}

// fieldName forgives letter case, and dashes in place of underscores.
func fieldName(written string) string {
	return strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(strings.TrimSpace(written)))
}

func parseOr[T any](kind label.Type[T], text string, null T) (T, error) {
	if text == "" {
		return null, nil
	}
	if _, err := label.String.Parse(text); err != nil {
		return null, err
	}
	return kind.Parse(text)
}

func store[T any](kind label.Type[T], null T, field func(*ClusterTemplate) *T) setter {
	return func(t *ClusterTemplate, text string) (err error) {
		*field(t), err = parseOr(kind, text, null)
		return err
	}
}

// only is for a field of which stoker implements one value.
func only[T comparable](kind label.Type[T], want T, otherwise error) setter {
	return func(_ *ClusterTemplate, text string) error {
		value, err := parseOr(kind, text, want)
		if err == nil && value != want {
			return otherwise
		}
		return err
	}
}

func skip(*ClusterTemplate, string) error { return nil }

func setNetworkDriver(t *ClusterTemplate, text string) (err error) {
	t.NetworkDriver, err = parseOr(label.Enum(defaultNetworkDriver, "calico", "cilium"), text, defaultNetworkDriver)
	if err != nil || t.NetworkDriver == defaultNetworkDriver {
		return err
	}
	return noEffect("stoker installs no pod network yet, and only takes the pod range from this driver's label")
}

func setVolumeDriver(t *ClusterTemplate, text string) (err error) {
	if t.VolumeDriver, err = parseOr(label.Enum("cinder"), text, ""); err != nil || text == "" {
		return err
	}
	return noEffect("stoker does not install the Cinder CSI driver yet")
}

// asText checks a value as kind and keeps its canonical text.
func asText[T any](kind label.Type[T]) label.Type[string] {
	return label.Type[string]{Parse: func(text string) (string, error) {
		value, err := kind.Parse(text)
		return kind.Format(value), err
	}}
}

var lowerText = label.Type[string]{Parse: func(text string) (string, error) { return strings.ToLower(text), nil }}

var shortText = label.Checked(label.String, func(text string) error {
	const limit = 255
	if len(text) > limit {
		return fmt.Errorf("the value is longer than %d bytes", limit)
	}
	return nil
})

// hostPattern is a host, domain, address or range, perhaps with a port.
var hostPattern = label.Checked(shortText, func(text string) error {
	if strings.Contains(text, "@") {
		return errors.New("the value holds a user or password, which every reader of the project could read in the stack")
	}
	if strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789.-_:/*[]") != "" {
		return fmt.Errorf("%q is not a host name or address", text)
	}
	return nil
})

// proxyURL takes a bare host:port for HTTP, as the programs that use a proxy do.
var proxyURL = label.Type[string]{Parse: func(text string) (string, error) {
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	if _, err := hostPattern.Parse(text); err != nil {
		return "", err
	}
	return label.URL("http", "https", "socks5").Parse(text)
}}

var nameservers = label.List(label.Checked(label.String, func(text string) error {
	if addr, err := netip.ParseAddr(text); err != nil || !addr.Is4() {
		return fmt.Errorf("%q is not an IPv4 address; separate several with commas", text)
	}
	return nil
}))
