package templatestore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strings"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/stoker-k8s/stoker/driver/openstack/session"
)

// magnum reads templates as maps, since gophercloud's struct cannot tell null from false or zero.
type magnum struct{ client *gophercloud.ServiceClient }

// magnum returns nil if no cloud is configured, or if the cloud has no Magnum.
func (s *Store) magnum(ctx context.Context) (*magnum, error) {
	var client *gophercloud.ServiceClient
	cloud, err := s.open(ctx)
	if err == nil {
		client, err = cloud.Client("container-infra")
	}
	if errors.Is(err, session.ErrNotConfigured) || errors.Is(err, session.ErrNoService) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &magnum{client}, nil
}

func (m *magnum) list(ctx context.Context) ([]Entry, error) {
	var entries []Entry
	seen := map[string]bool{}
	// Paging goes by marker: behind a proxy, the link to the next page often names the wrong host.
	for query := ""; !seen[query]; {
		seen[query] = true
		var page struct {
			Templates []map[string]any `json:"clustertemplates"`
			Next      string           `json:"next"`
		}
		if err := m.get(ctx, query, &page); err != nil {
			return nil, err
		}
		for _, values := range page.Templates {
			entries = append(entries, Entry{Source: Magnum, values: values})
		}
		if page.Next != "" && len(entries) > 0 {
			query = "?marker=" + url.QueryEscape(entries[len(entries)-1].text("uuid"))
		}
	}
	return entries, nil
}

// find returns the one template that ref names. If there is none, it returns fs.ErrNotExist and the templates that there are.
func (m *magnum) find(ctx context.Context, ref string) (found Entry, others []Entry, err error) {
	entries, err := m.list(ctx)
	if err != nil {
		return Entry{}, nil, err
	}
	var uuids []string
	for _, entry := range entries {
		if strings.EqualFold(entry.text("uuid"), ref) {
			return entry, nil, nil
		}
		if entry.text("name") == ref {
			found, uuids = entry, append(uuids, entry.text("uuid"))
		}
	}
	if len(uuids) > 1 {
		return Entry{}, nil, fmt.Errorf("%d of Magnum's cluster templates are named %q; give a UUID: %s", len(uuids), ref, strings.Join(uuids, ", "))
	}
	if len(uuids) == 1 {
		return found, nil, nil
	}
	// A hidden template is in no list.
	found.Source = Magnum
	err = m.get(ctx, "/"+url.PathEscape(ref), &found.values)
	if gophercloud.ResponseCodeIs(err, http.StatusNotFound) || (err == nil && found.text("uuid") == "") {
		return Entry{}, entries, fs.ErrNotExist
	}
	return found, nil, err
}

func (m *magnum) get(ctx context.Context, suffix string, into any) error {
	_, err := m.client.Get(ctx, m.client.ServiceURL("clustertemplates")+suffix, into, nil) //nolint:bodyclose // gophercloud closes it.
	return err
}
