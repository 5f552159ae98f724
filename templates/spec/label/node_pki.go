package label

import (
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
)

const (
	longestValidity     = 100 * 365 * 24 * time.Hour
	defaultCertValidity = 365 * 24 * time.Hour
	defaultRenewBefore  = 30 * 24 * time.Hour
)

// CASubject names the cluster's CA.
var CASubject = declare(Label[pkix.Name]{
	Name: "ca_subject", Type: Type[pkix.Name]{Name: "subject", Parse: parseSubject, Format: formatSubject},
	Default: "/CN=kubernetes", Example: "/C=DE/O=Example Corp/CN=web CA",
	Doc: "Subject of the Kubernetes CA. The etcd and front-proxy CAs add a word to its common name.",
})

// PKIKeyType is the kind of every key in the cluster.
var PKIKeyType = declare(Label[string]{
	Name: "pki_key_type", Type: Enum("ECDSA-P256", "RSA-2048", "RSA-3072", "RSA-4096"),
	Default: "ECDSA-P256", Example: "RSA-2048",
	Doc: "Key type of the CAs, the service-account key and the nodes' certificates.",
})

// CAValidity is how long the CAs last.
var CAValidity = declare(Label[time.Duration]{
	Name: "ca_validity", Type: Duration(10*time.Minute, longestValidity), Default: "87600h", Example: "43800h",
	Doc: "How long the three CAs are valid.",
})

var certValidity = declare(Label[time.Duration]{
	Name: "cert_validity", Type: Duration(2*time.Minute, longestValidity),
	DefaultDoc: "8760h, at most ca_validity", Example: "1000h",
	Doc: "How long the nodes' certificates are valid.",
})

var certRenewBefore = declare(Label[time.Duration]{
	Name: "cert_renew_before", Type: Duration(time.Minute, longestValidity),
	DefaultDoc: "720h, at most a third of cert_validity", Example: "100h",
	Doc: "The early-renewal window: a node renews its certificates when one has less than this left.",
})

// CertLifetime returns how long a node's certificates last, and how long before their end they are renewed.
func CertLifetime(set Set) (validity, renewBefore time.Duration) {
	if validity = certValidity.Get(set); validity == 0 {
		validity = min(defaultCertValidity, CAValidity.Get(set))
	}
	if renewBefore = certRenewBefore.Get(set); renewBefore == 0 {
		renewBefore = min(defaultRenewBefore, validity/3)
	}
	return validity, renewBefore
}

// CertRefreshSchedule says when nodes look at their certificates.
var CertRefreshSchedule = declare(Label[Calendar]{
	Name: "cert_refresh_schedule", Type: Type[Calendar]{Name: "calendar", Parse: parseCalendar, Format: Calendar.String},
	Default: "daily", Example: "Mon..Fri 03:00",
	Doc: "When each node renews the certificates that are due, as systemd's OnCalendar. Up to an hour is added at random.",
})

// CFSSLURL names a remote signer for the Kubernetes CA.
var CFSSLURL = declare(Label[string]{
	Name: "cfssl_url", Type: baseURL, Example: "https://ca.example.com:8888",
	Doc: "A cfssl server that holds the Kubernetes CA and signs the masters' renewals in its place.",
})

// CFSSLEtcdURL names a remote signer for the etcd CA.
var CFSSLEtcdURL = declare(Label[string]{
	Name: "cfssl_etcd_url", Type: baseURL, Example: "https://ca.example.com:8889",
	Doc: "A cfssl server that holds the etcd CA. Without it, masters sign etcd's renewals themselves.",
})

// CFSSLProfile is the signing profile that masters ask for.
var CFSSLProfile = declare(Label[string]{
	Name: "cfssl_profile", Type: matching("name", `[\w.-]+`, "a name of letters, digits, dots, dashes and underscores"),
	DefaultDoc: "the server's default", Example: "kubernetes",
	Doc: "The cfssl signing profile. It must allow both server and client authentication.",
})

// baseURL is a server's address, to which a node appends a path.
var baseURL = Checked(URL("https", "http"), func(text string) error {
	if !regexp.MustCompile(`^[\w:/.~\[\]-]+$`).MatchString(text) {
		return errors.New("the URL may hold only a scheme, a host, a port and a plain path")
	}
	return nil
})

// matching is text that the whole pattern matches.
func matching(name, pattern, want string) Type[string] {
	return Type[string]{Name: name, Format: verbatim, Parse: func(text string) (string, error) {
		if !regexp.MustCompile(`^(?:` + pattern + `)$`).MatchString(text) {
			return "", fmt.Errorf("%q is not %s", text, want)
		}
		return text, nil
	}}
}

type subjectPart struct {
	key    string
	values *[]string
}

func subjectParts(name *pkix.Name) []subjectPart {
	return []subjectPart{{"C", &name.Country}, {"ST", &name.Province}, {"L", &name.Locality}, {"O", &name.Organization}, {"OU", &name.OrganizationalUnit}}
}

// maxCommonName leaves room, within X.509's 64 characters, for the word that tells the CAs apart.
const maxCommonName = 52

// parseSubject reads OpenSSL's /O=x/CN=y, LDAP's CN=y,O=x, or a bare common name.
func parseSubject(text string) (pkix.Name, error) {
	var name pkix.Name
	pieces := strings.Split(text, ",")
	if rest, ok := strings.CutPrefix(text, "/"); ok {
		pieces = strings.Split(rest, "/")
	} else if !strings.Contains(text, "=") {
		pieces = []string{"CN=" + text}
	}
	for _, piece := range pieces {
		key, value, _ := strings.Cut(piece, "=")
		if !addToSubject(&name, strings.ToUpper(strings.TrimSpace(key)), strings.TrimSpace(value)) {
			return name, fmt.Errorf("%q is not a part such as O=Example; the parts are C (two letters), ST, L, O, OU and one CN", piece)
		}
	}
	if n := len([]rune(name.CommonName)); n == 0 || n > maxCommonName {
		return name, fmt.Errorf("the subject needs a CN of 1 to %d characters", maxCommonName)
	}
	return name, nil
}

func addToSubject(name *pkix.Name, key, value string) bool {
	if value == "" || strings.Contains(value, "/") || key == "C" && len(value) != 2 {
		return false
	}
	if key == "CN" && name.CommonName == "" {
		name.CommonName = value
		return true
	}
	for _, part := range subjectParts(name) {
		if part.key == key {
			*part.values = append(*part.values, value)
			return true
		}
	}
	return false
}

func formatSubject(name pkix.Name) string {
	var text strings.Builder
	for _, part := range subjectParts(&name) {
		for _, value := range *part.values {
			text.WriteString("/" + part.key + "=" + value)
		}
	}
	return text.String() + "/CN=" + name.CommonName
}
