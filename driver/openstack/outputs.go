package openstack

import (
	"net/netip"
	"net/url"
)

// outputURL returns "" for a URL that Heat put together before its address existed.
func outputURL(output any) string {
	text, _ := output.(string)
	parsed, err := url.Parse(text)
	if err != nil {
		return ""
	}
	if _, err := netip.ParseAddr(parsed.Hostname()); err != nil {
		return ""
	}
	return text
}

// outputList leaves out the items whose resources do not exist yet.
func outputList(output any) []string {
	items, _ := output.([]any)
	list := []string{}
	for _, item := range items {
		if text, _ := item.(string); text != "" {
			list = append(list, text)
		}
	}
	return list
}
