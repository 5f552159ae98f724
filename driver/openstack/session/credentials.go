package session

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
)

// credentials picks from the settings exactly what Keystone needs: openrc files give both a name
// and an id for most things, and gophercloud refuses that.
func (c config) credentials() (*gophercloud.AuthOptions, error) {
	if err := c.checkAuthURL(); err != nil {
		return nil, err
	}
	auth := &gophercloud.AuthOptions{Scope: &gophercloud.AuthScope{}}
	var err error
	switch c.authType() {
	case "password":
		if err = c.setUser(auth); err == nil {
			auth.Password, err = c.secret("password")
		}
	case "token":
		auth.TokenID, err = c.secret("token")
	case "applicationcredential":
		return auth, c.setApplicationCredential(auth)
	default:
		err = c.errorf("%s %q is not supported; use password, v3applicationcredential, or token with one from `openstack token issue`",
			c.spell("auth_type"), c.get("auth_type"))
	}
	if err != nil {
		return nil, err
	}
	auth.Scope = c.scope()
	return auth, nil
}

func (c config) checkAuthURL() error {
	if c.get("auth_url") == "" {
		return c.errorf("auth_url is missing under \"auth\"")
	}
	address, err := url.Parse(c.get("auth_url"))
	if err != nil || address.Host == "" || address.User != nil || (address.Scheme != "http" && address.Scheme != "https") {
		return c.errorf("%s must look like https://keystone.example.com:5000/v3", c.spell("auth_url"))
	}
	return nil
}

func (c config) authType() string {
	switch kind := strings.TrimPrefix(strings.ToLower(c.get("auth_type")), "v3"); {
	case kind != "":
		return kind
	case c.get("application_credential_id") != "" || c.get("application_credential_name") != "":
		return "applicationcredential"
	case c.get("token") != "" && (c.get("password") == "" || c.get("username")+c.get("user_id") == ""):
		return "token"
	}
	return "password"
}

func (c config) secret(key string) (string, error) {
	switch {
	case c.values[key] != "":
		return c.values[key], nil
	case c.dir == "":
		return "", c.errorf("%s is not set", c.spell(key))
	case key == "token":
		return "", c.errorf("token is missing under \"auth\"")
	}
	return "", c.errorf("%s is missing; add it under \"auth\", there or in secure.yaml, or set OS_%s", key, strings.ToUpper(key))
}

func (c config) setUser(auth *gophercloud.AuthOptions) error {
	if auth.UserID = c.get("user_id"); auth.UserID != "" {
		return nil
	}
	if auth.Username = c.get("username"); auth.Username == "" {
		return c.errorf("%s is missing", c.spell("username"))
	}
	auth.DomainID, auth.DomainName = c.domain("user")
	return nil
}

func (c config) setApplicationCredential(auth *gophercloud.AuthOptions) (err error) {
	if auth.ApplicationCredentialSecret, err = c.secret("application_credential_secret"); err != nil {
		return err
	}
	if auth.ApplicationCredentialID = c.get("application_credential_id"); auth.ApplicationCredentialID != "" {
		return nil
	}
	if auth.ApplicationCredentialName = c.get("application_credential_name"); auth.ApplicationCredentialName == "" {
		return c.errorf("%s is missing", c.spell("application_credential_id"))
	}
	return c.setUser(auth)
}

// scope is empty if no project is named: Keystone then takes the user's default project.
func (c config) scope() *gophercloud.AuthScope {
	switch {
	case c.get("trust_id") != "":
		return &gophercloud.AuthScope{TrustID: c.get("trust_id")}
	case c.get("project_id") != "":
		return &gophercloud.AuthScope{ProjectID: c.get("project_id")}
	case c.get("project_name") != "":
		id, name := c.domain("project")
		return &gophercloud.AuthScope{ProjectName: c.get("project_name"), DomainID: id, DomainName: name}
	}
	return &gophercloud.AuthScope{}
}

// domain returns either the id or the name of the domain of the "user" or the "project".
func (c config) domain(of string) (id, name string) {
	for _, prefix := range []string{of + "_domain", "domain", "default_domain"} {
		if id := c.get(prefix + "_id"); id != "" {
			return id, ""
		}
		if name := c.get(prefix + "_name"); name != "" {
			return "", name
		}
	}
	return cmp.Or(c.get("default_domain"), "default"), ""
}
