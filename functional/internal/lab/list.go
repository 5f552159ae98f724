package lab

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/gophercloud/gophercloud/v2"
)

// List returns the records under key in the answer to a GET of path, which may hold a query.
func List[T any](ctx context.Context, client *gophercloud.ServiceClient, path, key string) ([]T, error) {
	var body map[string]json.RawMessage
	if _, err := client.Get(ctx, client.ServiceURL(path), &body, nil); err != nil { //nolint:bodyclose // Get closes it
		return nil, err
	}
	var records []T
	if err := json.Unmarshal(body[key], &records); err != nil {
		return nil, fmt.Errorf("%s of %s: %w", key, path, err)
	}
	return records, nil
}

// Server is what Nova shows an administrator.
type Server struct {
	ID       string
	Name     string
	Status   string
	Updated  string
	Hostname string `json:"OS-EXT-SRV-ATTR:hostname"`
	UserData []byte `json:"OS-EXT-SRV-ATTR:user_data"`
	// Image is an object with an id, or "" for a server that boots from a volume.
	Image   any
	Volumes []struct{ ID string } `json:"os-extended-volumes:volumes_attached"`
}

// ImageID is empty for a server that boots from a volume.
func (s Server) ImageID() string {
	image, _ := s.Image.(map[string]any)
	id, _ := image["id"].(string)
	return id
}

// Servers lists the servers of all projects that match the query. It needs the Admin cloud.
func (c *Cloud) Servers(ctx context.Context, query string) ([]Server, error) {
	return List[Server](ctx, c.Nova, "servers/detail?all_tenants=1&"+query, "servers")
}

// NodeImages maps the id of each image whose servers boot for real to its os_distro.
func (c *Cloud) NodeImages(ctx context.Context) (map[string]string, error) {
	images, err := List[struct {
		ID     string
		Distro string `json:"os_distro"`
	}](ctx, c.Glance, "images?tag=lab-hypervisor", "images")
	distros := map[string]string{}
	for _, image := range images {
		distros[image.ID] = image.Distro
	}
	return distros, err
}
