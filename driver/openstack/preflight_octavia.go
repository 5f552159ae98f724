package openstack

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/apiversions"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/providers"

	"github.com/stoker-k8s/stoker/driver/openstack/session"
	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// allowedCIDRsMinor is the version of Octavia's API, 2.x, that brought allowed_cidrs.
const allowedCIDRsMinor = 12

func (b *Backend) checkOctavia(ctx context.Context, c *spec.Cluster) ([]string, error) {
	if !c.Balancer().Octavia() {
		return nil, nil
	}
	client, err := b.session.Client(octavia)
	if errors.Is(err, session.ErrNoService) {
		return nil, fmt.Errorf("master_lb_enabled: %w\n  without Octavia, set the label %s=haproxy", err, label.MasterLBProvider.Name)
	}
	if err != nil {
		return nil, err
	}
	offered, err := all(ctx, providers.List(client, nil), providers.ExtractProviders)
	if gophercloud.ResponseCodeIs(err, http.StatusForbidden) {
		return nil, fmt.Errorf("master_lb_enabled: %w\n  under Octavia's own policy this needs the role \"load-balancer_member\" in the project", err)
	}
	if err != nil {
		return nil, fmt.Errorf("list Octavia's providers: %w", err)
	}
	var names []string
	for _, provider := range offered {
		names = append(names, provider.Name)
	}
	if wanted := label.OctaviaProvider.Get(c.Labels); !slices.Contains(names, wanted) {
		slices.Sort(names)
		return nil, fmt.Errorf("label %s: this cloud has no provider %q; it has %s", label.OctaviaProvider.Name, wanted, strings.Join(names, ", "))
	}
	if c.Balancer() == spec.Amphora && c.AllowedCIDRs() != nil {
		return nil, checkListenersFilter(ctx, client)
	}
	return nil, nil
}

// checkListenersFilter refuses an allow-list that nothing would enforce: behind amphorae, masters do not see the caller.
func checkListenersFilter(ctx context.Context, client *gophercloud.ServiceClient) error {
	versions, err := all(ctx, apiversions.List(client), apiversions.ExtractAPIVersions)
	if err != nil || len(versions) == 0 {
		return nil //nolint:nilerr // Some proxies hide the list. An old Octavia then refuses the listener, so no port is left open.
	}
	for _, version := range versions {
		var minor int
		if _, err := fmt.Sscanf(version.ID, "v2.%d", &minor); err == nil && minor >= allowedCIDRsMinor {
			return nil
		}
	}
	return fmt.Errorf("label %s: this cloud's Octavia is older than API 2.%d and cannot enforce it; set the label %s=haproxy",
		label.MasterLBAllowedCIDRs.Name, allowedCIDRsMinor, label.MasterLBProvider.Name)
}
