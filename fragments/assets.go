package fragments

import (
	"bytes"
	"embed"
	"encoding/json"
	"regexp"
	"strings"
	"sync"
	"text/template"
	"time"
)

//go:embed assets
var assets embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"quote":    quote,
		"podFlags": podFlags,
		"join":     func(items []string) string { return strings.Join(items, ",") },
		"seconds":  func(d time.Duration) int64 { return int64(d.Seconds()) },
	}).ParseFS(assets, "assets/*/*"))
})

// view is what the assets see of a node.
type view struct{ Node }

func (view) ExpiryAnnotation() string { return ExpiryAnnotation }
func (view) AuditPolicyPath() string  { return AuditPolicyPath }
func (view) AuditLogDir() string      { return AuditLogDir }
func (view) TLSPort() int             { return HAProxyTLSPort }
func (view) StatsPort() int           { return HAProxyStatsPort }

func (v view) RuntimeName() string {
	if v.Runtime.Docker {
		return "docker"
	}
	return "containerd"
}

func (v view) CRISocket() string {
	if v.Runtime.Docker {
		return "unix:///var/run/cri-dockerd.sock"
	}
	return "unix:///var/run/containerd/containerd.sock"
}

// ChangesRuntime reports whether the boot changes something that the runtime reads only at its start.
func (v view) ChangesRuntime() bool {
	return v.proxied() || v.CABundle != "" || v.Runtime.Mirror != "" || v.Runtime.InsecureRegistry != ""
}

func (v view) proxied() bool { return v.Proxy.HTTP != "" || v.Proxy.HTTPS != "" }

// comment does not match a script's first line.
var comment = regexp.MustCompile(`^\s*# `)

// render fills in an asset. It drops the comments, for which EC2's 16 KB of user data has no room.
func (v view) render(asset string) (string, error) {
	var text, kept strings.Builder
	if err := templates().ExecuteTemplate(&text, asset, v); err != nil {
		return "", err
	}
	for line := range strings.Lines(text.String()) {
		if !comment.MatchString(line) || strings.Contains(line, "# shellcheck ") {
			kept.WriteString(line)
		}
	}
	return strings.TrimLeft(kept.String(), "\n"), nil
}

// quote writes a value on one line of JSON, which YAML and TOML read too.
// It hides "${" in an escape, since the node fills in what follows that.
func quote(value any) (string, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.ReplaceAll(strings.TrimSpace(text.String()), "${", `\u0024{`), err
}

// podFlags keeps the kubelet from expanding $(NAME) in a pod's command.
func podFlags(flags []Flag) []Flag {
	escaped := make([]Flag, len(flags))
	for i, flag := range flags {
		escaped[i] = Flag{Name: flag.Name, Value: strings.ReplaceAll(flag.Value, "$", "$$")}
	}
	return escaped
}
