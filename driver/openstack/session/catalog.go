package session

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
)

// ErrNoService means that the catalog lists no endpoint for a service in the chosen region and interface.
var ErrNoService = errors.New("the cloud's catalog has no endpoint")

// aliases are the other types under which clouds list a service, best first.
var aliases = map[string][]string{
	"block-storage":   {"volumev3", "block-store", "volume"},
	"container-infra": {"container-infrastructure-management", "container-infrastructure"},
}

// versions are the API roots of the services whose catalog entry usually has none.
var versions = map[string]string{
	"container-infra": "v1",
	"identity":        "v3",
	"image":           "v2",
	"key-manager":     "v1",
	"load-balancer":   "v2",
	"network":         "v2.0",
}

// Region returns the region of the Heat in use: the configured one or, if there is none, that of the catalog.
func (s *Session) Region() string {
	if region := cmp.Or(s.config.forService("orchestration", "region_name"), s.config.get("region_name")); region != "" {
		return region
	}
	_, region, _ := s.lookUp("orchestration", s.config.interfaceFor("orchestration"))
	return region
}

// PublicURL returns a service's public endpoint as the catalog has it, ending in a slash. It is the
// address for nodes, whatever interface or override the operator uses.
func (s *Session) PublicURL(serviceType string) (string, error) {
	url, _, err := s.lookUp(serviceType, "public")
	return url, err
}

func (s *Session) endpoint(serviceType string) (string, error) {
	if override := s.config.forService(serviceType, "endpoint_override"); override != "" {
		project := strings.NewReplacer("%(project_id)s", s.ProjectID(), "%(tenant_id)s", s.ProjectID())
		return gophercloud.NormalizeURL(project.Replace(override)), nil
	}
	url, _, err := s.lookUp(serviceType, s.config.interfaceFor(serviceType))
	if err != nil && serviceType == "identity" {
		return s.AuthURL() + "/", nil
	}
	return url, err
}

func (s *Session) lookUp(serviceType, face string) (url, region string, err error) {
	wanted := cmp.Or(s.config.forService(serviceType, "region_name"), s.config.get("region_name"))
	var elsewhere []string
	for _, name := range namesOf(serviceType) {
		urls := map[string]string{} // by region
		for _, service := range s.current().Catalog {
			if service.Type != name {
				continue
			}
			for _, e := range service.Endpoints {
				in := cmp.Or(e.RegionID, e.Region)
				elsewhere = append(elsewhere, in+"/"+e.Interface)
				if e.Interface == face && (wanted == "" || wanted == in) {
					urls[in] = cmp.Or(urls[in], e.URL)
				}
			}
		}
		switch regions := slices.Sorted(maps.Keys(urls)); {
		case len(regions) == 1:
			return gophercloud.NormalizeURL(urls[regions[0]]), regions[0], nil
		case len(regions) > 1:
			return "", "", s.config.errorf("%s is offered in several regions (%s); set %s",
				serviceType, strings.Join(regions, ", "), s.config.spell("region_name"))
		}
	}
	return "", "", noService(serviceType, wanted, face, elsewhere)
}

func namesOf(serviceType string) []string {
	return append([]string{serviceType}, aliases[serviceType]...)
}

// interfaceFor also takes the old spellings, such as publicURL.
func (c config) interfaceFor(serviceType string) string {
	face := cmp.Or(c.forService(serviceType, "interface"), c.get("interface"), "public")
	return strings.TrimSuffix(strings.ToLower(face), "url")
}

func noService(serviceType, region, face string, elsewhere []string) error {
	where := "any region"
	if region != "" {
		where = fmt.Sprintf("region %q", region)
	}
	err := fmt.Errorf("%w for %s in %s with interface %q", ErrNoService, serviceType, where, face)
	if len(elsewhere) == 0 {
		return err
	}
	slices.Sort(elsewhere)
	return fmt.Errorf("%w; it has %s", err, strings.Join(slices.Compact(elsewhere), ", "))
}

// forService reads a setting such as load_balancer_endpoint_override.
func (c config) forService(serviceType, key string) string {
	for _, name := range namesOf(serviceType) {
		if value := c.get(strings.ReplaceAll(name, "-", "_") + "_" + key); value != "" {
			return value
		}
	}
	return ""
}

var (
	endsInVersion = regexp.MustCompile(`([^/])/v\d+(\.\d+)?/$`)
	hasVersion    = regexp.MustCompile(`[^/]/v\d+(\.\d+)?/`)
)

// resourceBase completes an endpoint to the root that gophercloud's packages expect, which saves
// asking each service for its versions.
func resourceBase(serviceType, endpoint, projectID string) string {
	if version, ok := versions[serviceType]; ok {
		return endsInVersion.ReplaceAllString(endpoint, "$1/") + version + "/"
	}
	root, ok := map[string]string{
		"compute":       "v2.1/",
		"orchestration": "v1/" + projectID + "/",
		"block-storage": "v3/" + projectID + "/",
	}[serviceType]
	switch {
	case ok && !hasVersion.MatchString(endpoint):
		return endpoint + root
	case serviceType == "orchestration" && endsInVersion.MatchString(endpoint):
		return endpoint + projectID + "/"
	}
	return endpoint
}
