package redact

import (
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	for _, test := range []struct{ in, want string }{
		{"Quota exceeded for resources: ['port'].", "Quota exceeded for resources: ['port']."},
		{"line one\r\nline\ttwo \x1b[2J", "line one\nline two [2J"},
		{"bad -----BEGIN EC PRIVATE KEY-----\nabc\n-----END EC PRIVATE KEY----- here", "bad [hidden] here"},
		{"cut -----BEGIN PRIVATE KEY-----\nabc", "cut [hidden]"},
		{"Invalid input for field/attribute user_data. Value: c2VjcmV0. 'c2VjcmV0' is too long", "Invalid input for field/attribute user_data. Value: [hidden]"},
		{"not a map: #cloud-config\nwrite_files: []", "not a map: [hidden]"},
		{"not valid: {'heat_template_version': 'queens', 'resources': 1}", "not valid: [hidden]"},
		{"heat_template_version is missing", "heat_template_version is missing"},
		{`Unknown key "heat_template_version: 2099-01-01". Should be one of: queens`, `Unknown key "heat_template_version: 2099-01-01". Should be one of: queens`},
		{"curl -H 'X-Auth-Token: abc123' url", "curl -H 'X-Auth-Token: [hidden]' url"},
		{"token gAAAAAB" + strings.Repeat("x-_", 30) + " expired", "token [hidden] expired"},
		{"POST /signal?Signature=ab%2F&Timestamp=1", "POST /signal?Signature=[hidden]&Timestamp=1"},
		{`{'admin_password': 'it\'s', 'name': 'a'}`, `{'admin_password': [hidden], 'name': 'a'}`},
		{"proxy http://bob:pw@proxy:3128 failed", "proxy http://bob:[hidden]@proxy:3128 failed"},
		{"value " + strings.Repeat("QUJD", 40) + "== is wrong", "value [hidden] is wrong"},
		{"'hunter2' is not allowed", "'[hidden]' is not allowed"},
		{strings.Repeat("é ", 3000), strings.Repeat("é ", 2000) + "..."},
	} {
		if got := Text(test.in, "hunter2"); got != test.want {
			t.Errorf("Text(%q)\n got %q\nwant %q", test.in, got, test.want)
		}
	}
}
