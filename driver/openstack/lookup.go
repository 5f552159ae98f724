package openstack

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/pagination"

	"github.com/stoker-k8s/stoker/internal/suggest"
)

// choose picks what a user means by an id or a name. field names the input, and kind the thing, for the error.
func choose[T any](field, kind, wanted string, candidates []T, identify func(T) (id, name string)) (T, error) {
	var matches []T
	var matchIDs, names []string
	for _, candidate := range candidates {
		id, name := identify(candidate)
		if id == wanted {
			return candidate, nil
		}
		if name == wanted {
			matches, matchIDs = append(matches, candidate), append(matchIDs, id)
		}
		names = append(names, name)
	}
	var none T
	switch len(matches) {
	case 0:
		return none, fmt.Errorf("%s: the project sees no %s %q%s", field, kind, wanted, suggest.Hint(wanted, names))
	case 1:
		return matches[0], nil
	}
	return none, fmt.Errorf("%s: %d %ss are named %q; use one of the ids %s", field, len(matches), kind, wanted, strings.Join(matchIDs, ", "))
}

// all reads every page of a list.
func all[T any](ctx context.Context, pager pagination.Pager, extract func(pagination.Page) ([]T, error)) ([]T, error) {
	var items []T
	err := pager.EachPage(ctx, func(_ context.Context, page pagination.Page) (bool, error) {
		more, err := extract(page)
		items = append(items, more...)
		return err == nil, err
	})
	return items, err
}

// getJSON reads a path that holds a user's text, which gophercloud would not escape.
func getJSON(ctx context.Context, client *gophercloud.ServiceClient, result any, collection, item string) error {
	_, err := client.Get(ctx, client.ServiceURL(collection, url.PathEscape(item)), result, nil) //nolint:bodyclose // gophercloud closes it.
	return err
}
