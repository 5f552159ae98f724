package lab

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack"
	"gopkg.in/yaml.v3"
)

// Cloud holds one user's client for each service.
type Cloud struct {
	Login Login

	Keystone, Heat, Nova, Neutron, Octavia, Cinder, Barbican, Glance *gophercloud.ServiceClient
}

// Login is the auth section of a cloud in clouds.yaml.
type Login struct {
	URL      string `yaml:"auth_url"`
	User     string `yaml:"username"`
	Password string `yaml:"password"`
	Project  string `yaml:"project_name"`
}

// Connect signs in as one of the lab's clouds.
func Connect(ctx context.Context, name string) (*Cloud, error) {
	login, err := readLogin(name)
	if err != nil {
		return nil, err
	}
	provider, err := openstack.NewClient(login.URL)
	if err != nil {
		return nil, err
	}
	// No proxy, and no idle connections: Python's servers close them without notice.
	provider.HTTPClient = http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: 3 * time.Minute}
	err = openstack.Authenticate(ctx, provider, gophercloud.AuthOptions{
		IdentityEndpoint: login.URL,
		Username:         login.User,
		Password:         login.Password,
		TenantName:       login.Project,
		DomainID:         "default",
		AllowReauth:      true,
	})
	if err != nil {
		return nil, fmt.Errorf("sign in as %s: %w", name, err)
	}

	var errs []error
	client := func(service string, path string) *gophercloud.ServiceClient {
		url, err := provider.EndpointLocator(gophercloud.EndpointOpts{Type: service, Availability: gophercloud.AvailabilityPublic})
		errs = append(errs, err)
		return &gophercloud.ServiceClient{ProviderClient: provider, Endpoint: url, ResourceBase: url + path, Type: service}
	}
	cloud := &Cloud{
		Login:    login,
		Keystone: client("identity", ""),
		Heat:     client("orchestration", ""),
		Nova:     client("compute", ""),
		Neutron:  client("network", "v2.0/"),
		Octavia:  client("load-balancer", "v2.0/"),
		Cinder:   client("volumev3", ""),
		Barbican: client("key-manager", "v1/"),
		Glance:   client("image", "v2/"),
	}
	cloud.Nova.Microversion = "2.60" // shows administrators the user data
	return cloud, errors.Join(errs...)
}

func readLogin(name string) (Login, error) {
	data, err := os.ReadFile(Path("clouds.yaml"))
	if err != nil {
		return Login{}, err
	}
	var file struct {
		Clouds map[string]struct{ Auth Login }
	}
	if err := yaml.Unmarshal(data, &file); err != nil {
		return Login{}, err
	}
	cloud, ok := file.Clouds[name]
	if !ok {
		return Login{}, fmt.Errorf("the lab has no cloud %q", name)
	}
	return cloud.Auth, nil
}
