package typerule

import (
	"net/url"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func serviceRules() map[string]rule {
	return map[string]rule{
		"OS::Barbican::CertificateContainer": typedContainer,
		"OS::Barbican::GenericContainer":     genericContainer,
		"OS::Barbican::Order":                order,
		"OS::Barbican::RSAContainer":         typedContainer,
		"OS::Barbican::Secret":               secret,
		"OS::Designate::Zone":                zone,
		"OS::Keystone::Group":                roleAssignments,
		"OS::Keystone::GroupRoleAssignment":  roleAssignments,
		"OS::Keystone::User":                 roleAssignments,
		"OS::Keystone::UserRoleAssignment":   roleAssignments,
		"OS::Magnum::BayModel":               clusterTemplate,
		"OS::Magnum::ClusterTemplate":        clusterTemplate,
		"OS::Manila::ShareNetwork":           shareNetwork,
		"OS::Mistral::CronTrigger":           func(f fields) { f.atLeastOne(f.empty, "pattern", "first_time") },
		"OS::Mistral::Workflow":              workflow,
		"OS::Monasca::Notification":          notification,
		"OS::Sahara::ClusterTemplate":        func(f fields) { f.atLeastOne(f.empty, "neutron_management_network") },
		"OS::Sahara::JobBinary":              jobBinary,
		"OS::Senlin::Cluster":                senlinCluster,
		"OS::Trove::Cluster":                 troveCluster,
		"OS::Trove::Instance":                troveInstance,
		"OS::Zaqar::Subscription":            subscription,
	}
}

func genericContainer(f fields) {
	var refs []*value.Node
	for _, secret := range f.each("secrets") {
		refs = append(refs, secret.get("ref"))
	}
	f.distinct("secrets", "secret", refs)
}

func typedContainer(f fields) {
	var refs []*value.Node
	for _, name := range f.names("name") {
		refs = append(refs, f.get(name))
	}
	f.distinct("private_key_ref", "secret", refs)
}

func order(f fields) {
	allowed := []string{"type", "name", "algorithm", "bit_length", "mode", "payload_content_type", "expiration"}
	switch {
	case f.is("type", "certificate"):
		allowed = []string{"type", "name", "request_type", "subject_dn", "source_container_ref", "ca_id", "profile", "request_data"}
		if f.set("profile") {
			f.needs(f.empty, "ca_id", "with a profile")
		}
	case f.is("type", "key", "asymmetric"):
		f.needs(f.absent, "algorithm", "to order a key")
		f.needs(f.absent, "bit_length", "to order a key")
		if f.is("type", "asymmetric") {
			allowed = append(allowed, "pass_phrase")
		}
	default:
		f.settled("type", "key", "asymmetric", "certificate")
		return
	}
	for _, name := range f.names(allowed...) {
		f.refuses(f.given, name, "for this type of order")
	}
}

func secret(f fields) {
	if f.set("payload_content_type") {
		f.needs(f.empty, "payload", "with payload_content_type")
	}
	if f.is("payload_content_type", "application/octet-stream") {
		f.needs(f.empty, "payload_content_encoding", "for a binary payload")
		if payload, ok := f.text("payload"); ok && !lenientBase64(payload) {
			f.failf("payload", "needs a binary payload in base64")
		}
	} else if f.empty("payload_content_type") || f.is("payload_content_type", "text/plain") {
		f.refuses(f.set, "payload_content_encoding", "unless payload_content_type is application/octet-stream")
	}
}

// lenientBase64 is true of what Python decodes, which skips foreign characters and minds only the padding.
func lenientBase64(text string) bool {
	digits := 0
	for _, c := range text {
		if strings.ContainsRune("+/0123456789", c) || 'a' <= c|0x20 && c|0x20 <= 'z' {
			digits++
		}
	}
	return digits%4 == 0 || digits%4 != 1 && digits%4+strings.Count(text, "=") >= 4
}

func zone(f fields) {
	if f.is("type", "PRIMARY") {
		f.needs(f.empty, "email", "for a primary zone")
	}
	if f.is("type", "SECONDARY") {
		f.needs(f.empty, "masters", "for a secondary zone")
	}
}

func roleAssignments(f fields) {
	for _, role := range f.each("roles") {
		role.atMostOne(role.given, "project", "domain")
		role.atLeastOne(role.absent, "project", "domain")
	}
}

func clusterTemplate(f fields) {
	f.settled("coe", "kubernetes", "swarm", "mesos")
	if f.is("coe", "kubernetes") && f.isNot("volume_driver", "cinder") || f.is("coe", "swarm", "mesos") && f.isNot("volume_driver", "rexray") {
		f.refuses(f.given, "volume_driver", "unless it is cinder for kubernetes, or rexray for swarm and mesos")
	}
}

func shareNetwork(f fields) {
	f.refuses(f.set, "nova_network", "in a cloud with Neutron")
	if f.set("neutron_network") {
		f.needs(f.empty, "neutron_subnet", "with neutron_network")
	}
}

func workflow(f fields) {
	if params := f.get("params"); f.is("type", "reverse") && !params.Is(value.Unknown) && params.Get("task_name").Falsy() {
		f.failf("params", "needs task_name in params for a reverse workflow")
	}
	for _, task := range f.each("tasks") {
		task.atMostOne(task.set, "workflow", "action")
		task.atLeastOne(task.empty, "workflow", "action")
		if f.is("type", "direct") {
			task.refuses(task.given, "requires", "in a direct workflow")
		}
		if task.absent("with_items") {
			task.refuses(task.given, "concurrency", "without with_items")
		}
	}
}

func notification(f fields) {
	if f.isNot("type", "webhook") {
		f.refuses(f.given, "period", "unless type is webhook")
	}
	address, ok := f.text("address")
	if !ok {
		return
	}
	if u, err := url.Parse(address); f.is("type", "webhook") && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		f.failf("address", "needs an http or https URL as the address of a webhook")
	}
	if f.is("type", "email") && (!strings.Contains(strings.Trim(address, "@"), "@") || strings.ContainsAny(address, " \t")) {
		f.failf("address", "needs an e-mail address")
	}
}

func jobBinary(f fields) {
	location, _ := f.text("url")
	id, internal := strings.CutPrefix(location, "internal-db://")
	if f.get("url").Is(value.String) && !strings.HasPrefix(location, "swift://") && (!internal || uuid.Validate(id) != nil) {
		f.failf("url", "needs a url of the form swift://PATH or internal-db://UUID")
	}
}

func senlinCluster(f fields) {
	const unlimited = -1
	f.ordered("min_size", "desired_capacity")
	if most, _ := f.number("max_size"); most != unlimited {
		f.ordered("desired_capacity", "max_size")
	}
}

func troveCluster(f fields) {
	for _, instance := range f.each("instances") {
		for _, nic := range instance.each("networks") {
			nic.atMostOne(nic.given, "network", "port")
			nic.atLeastOne(nic.absent, "network", "port")
		}
	}
}

func troveInstance(f fields) {
	if f.empty("datastore_type") {
		f.refuses(f.set, "datastore_version", "without datastore_type")
	}
	if f.set("users") {
		f.needs(f.empty, "databases", "with users")
	}
	if databases := f.get("databases"); databases.Truthy() && databases.Known() {
		exists := map[string]bool{}
		for _, database := range f.each("databases") {
			name, _ := database.text("name")
			exists[name] = true
		}
		for _, user := range f.each("users") {
			for _, name := range user.get("databases").Elements() {
				if name.Known() && !exists[name.Str] {
					user.failf("databases", "gives a user the database %s, which it does not have", name.Describe())
				}
			}
		}
	}
	for _, nic := range f.each("networks") {
		nic.atMostOne(nic.set, "network", "port")
		nic.atLeastOne(nic.empty, "network", "port")
	}
}

func subscription(f fields) {
	schemes := []string{"http", "https", "mailto", "trust+http", "trust+https"}
	if subscriber := f.get("subscriber"); subscriber.Is(value.String) {
		if scheme, _, _ := strings.Cut(subscriber.Str, ":"); !slices.Contains(schemes, scheme) {
			f.failf("subscriber", "needs a subscriber that starts with one of %s", strings.Join(schemes, ", "))
		}
	}
}
