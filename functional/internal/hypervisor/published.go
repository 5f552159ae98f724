//go:build linux

package hypervisor

import (
	"net/url"
	"os"
	"strconv"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
)

// Publish asks for a port of the host's 127.0.0.1 to appear on every node's, until withdraw is called.
func Publish(port string) (withdraw func(), err error) {
	file := lab.Path("published", port)
	return func() { _ = os.Remove(file) }, os.WriteFile(file, nil, 0o600)
}

// publishOnly starts afresh with the services that nodes call, at their addresses in the catalog.
func publishOnly(services ...*gophercloud.ServiceClient) error {
	if err := os.RemoveAll(lab.Path("published")); err != nil {
		return err
	}
	if err := os.Mkdir(lab.Path("published"), 0o700); err != nil {
		return err
	}
	for _, service := range services {
		endpoint, err := url.Parse(service.Endpoint)
		if err != nil {
			return err
		}
		if _, err := Publish(endpoint.Port()); err != nil {
			return err
		}
	}
	return nil
}

func publishedPorts() []uint16 {
	files, _ := os.ReadDir(lab.Path("published"))
	var ports []uint16
	for _, file := range files {
		if port, err := strconv.ParseUint(file.Name(), 10, 16); err == nil {
			ports = append(ports, uint16(port))
		}
	}
	return ports
}
