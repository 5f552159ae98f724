package templatestore

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gophercloud/gophercloud/v2"
)

// A real Magnum's page holds 1,000 templates, so paging is tried on a fake.
func TestListFollowsMarkersAndEnds(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page := map[string]string{"": `{"uuid": "a"}`, "a": `{"uuid": "b"}`}[r.URL.Query().Get("marker")]
		fmt.Fprintf(w, `{"clustertemplates": [%s], "next": "wrong-host"}`, page)
	}))
	defer server.Close()
	remote := magnum{&gophercloud.ServiceClient{ProviderClient: &gophercloud.ProviderClient{}, Endpoint: server.URL + "/"}}
	entries, err := remote.list(t.Context())
	if err != nil || len(entries) != 2 || entries[1].Value("uuid") != "b" {
		t.Errorf("got %+v, %v", entries, err)
	}
}

func TestMagnumsSecretsAreHidden(t *testing.T) {
	entry := Entry{Source: Magnum, values: map[string]any{
		"image_id":    "ubuntu",
		"https_proxy": "http://bob:hunter2@proxy:3128",
		"labels":      map[string]any{"grafana_admin_passwd": "hunter2"},
	}}
	_, warnings, err := entry.template()
	wantError(t, err, "https_proxy")
	if all := fmt.Sprint(entry.Value("https_proxy"), entry.Value("labels"), warnings, err); strings.Contains(all, "hunter2") || !strings.Contains(all, "@proxy:3128") {
		t.Errorf("got %s", all)
	}
}
