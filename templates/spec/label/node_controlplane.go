package label

import (
	"crypto/tls"
	"fmt"
	"net/netip"
	"strings"
)

// APIServerCertSANs are the user's own names for the API.
var APIServerCertSANs = declare(Label[[]string]{
	Name: "api_server_cert_sans", Type: List(Type[string]{Name: "host", Parse: parseSAN, Format: verbatim}),
	Example: "api.example.com,203.0.113.7", Doc: "Extra names and addresses in the API server's certificate.",
})

func parseSAN(text string) (string, error) {
	if addr, err := netip.ParseAddr(text); err == nil && addr.Zone() == "" {
		return addr.String(), nil
	}
	rest, wildcard := strings.CutPrefix(text, "*.")
	name, err := Domain.Parse(rest)
	if err != nil || strings.Trim(name, "0123456789.") == "" {
		return "", fmt.Errorf("%q is neither a DNS name nor an address", text)
	}
	if wildcard {
		name = "*." + name
	}
	return name, nil
}

// AdmissionControlList adds admission plugins.
var AdmissionControlList = declare(Label[[]string]{
	Name: "admission_control_list", Type: List(matching("name", `[A-Z][A-Za-z]+`, "an admission plugin such as AlwaysPullImages")),
	Example: "AlwaysPullImages", Doc: "Admission plugins to enable, beside Kubernetes' defaults and NodeRestriction.",
})

// APIServerTLSCipherSuites limits the API server's ciphers.
var APIServerTLSCipherSuites = declare(Label[[]string]{
	Name: "api_server_tls_cipher_suites", Type: cipherSuites, DefaultDoc: "Kubernetes' own",
	Example: "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256", Doc: "The TLS 1.2 cipher suites that the API server offers.",
})

// KubeletTLSCipherSuites limits the kubelets' ciphers.
var KubeletTLSCipherSuites = declare(Label[[]string]{
	Name: "kubelet_tls_cipher_suites", Type: cipherSuites, DefaultDoc: "Kubernetes' own",
	Example: "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256", Doc: "The TLS 1.2 cipher suites that kubelets offer.",
})

var cipherSuites = List(Type[string]{Name: "name", Format: verbatim, Parse: func(text string) (string, error) {
	name := strings.ToUpper(text)
	for _, suite := range append(tls.CipherSuites(), tls.InsecureCipherSuites()...) {
		// Kubernetes also knows the ChaCha20 suites without their hash.
		if suite.Name == name || strings.HasSuffix(name, "_POLY1305") && suite.Name == name+"_SHA256" {
			return suite.Name, nil
		}
	}
	return "", fmt.Errorf("%q is not a cipher suite such as TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", text)
}})

// The API server's audit log.
var (
	AuditLogEnabled = declare(Label[bool]{
		Name: "audit_log_enabled", Type: Bool, Default: "false", Example: "true",
		Doc: "Log who called the API, without bodies, to /var/log/kubernetes/audit on each master.",
	})
	AuditLogMaxAge = declare(Label[int]{
		Name: "audit_log_max_age", Aliases: []string{"audit_log_maxage"}, Type: Int(0, 36500), Default: "30", Example: "90",
		Doc: "Days for which a rotated audit log is kept.",
	})
	AuditLogMaxBackup = declare(Label[int]{
		Name: "audit_log_max_backup", Aliases: []string{"audit_log_maxbackup"}, Type: Int(0, 10000), Default: "10", Example: "20",
		Doc: "How many rotated audit logs are kept.",
	})
	AuditLogMaxSize = declare(Label[int]{
		Name: "audit_log_max_size", Aliases: []string{"audit_log_maxsize"}, Type: Int(1, 100000), Default: "100", Example: "500",
		Doc: "Megabytes at which the audit log is rotated.",
	})
)

// Login with OpenID Connect.
var (
	OIDCIssuerURL = declare(Label[string]{
		Name: "oidc_issuer_url", Type: URL("https"), Example: "https://login.example.com/realms/k8s",
		Doc: "The OpenID Connect issuer whose tokens the API accepts. It needs oidc_client_id.",
	})
	OIDCClientID = declare(Label[string]{
		Name: "oidc_client_id", Type: String, Example: "kubernetes", Doc: "The audience that OIDC tokens must name.",
	})
	OIDCUsernameClaim = declare(Label[string]{
		Name: "oidc_username_claim", Type: String, Default: "sub", Example: "email", Doc: "The OIDC claim that holds the user's name.",
	})
	OIDCUsernamePrefix = declare(Label[string]{
		Name: "oidc_username_prefix", Type: String, Default: "-", Example: "oidc:", Doc: "Text put before OIDC user names. A lone dash means none.",
	})
	OIDCGroupsClaim = declare(Label[string]{
		Name: "oidc_groups_claim", Type: String, Example: "groups", Doc: "The OIDC claim that lists the user's groups.",
	})
	OIDCGroupsPrefix = declare(Label[string]{
		Name: "oidc_groups_prefix", Type: String, Example: "oidc:", Doc: "Text put before OIDC group names.",
	})
)

var imageTag = matching("tag", `\w[\w.-]{0,127}`, "an image tag")

// CoreDNSTag overrides kubeadm's choice.
var CoreDNSTag = declare(Label[string]{
	Name: "coredns_tag", Type: imageTag, DefaultDoc: "kubeadm's", Example: "v1.12.1", Doc: "Tag of the CoreDNS image.",
})

// EtcdTag overrides kubeadm's choice.
var EtcdTag = declare(Label[string]{
	Name: "etcd_tag", Type: imageTag, DefaultDoc: "kubeadm's", Example: "3.6.5-0", Doc: "Tag of the etcd image.",
})

// NodeCIDRMaskSize is the size of each node's share of the pod range.
var NodeCIDRMaskSize = declare(Label[int]{
	Name: "flannel_network_subnetlen", Aliases: []string{"node_cidr_mask_size"}, Type: Int(8, 28), Default: "24", Example: "23",
	Doc: "Prefix length of each node's share of the pod range, with any network driver.",
})
