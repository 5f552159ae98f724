package session

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"strconv"
	"strings"
	"time"
)

// ErrNotConfigured means that neither a cloud name nor an openrc says where to sign in.
var ErrNotConfigured = errors.New("no cloud is configured")

// Configured reports whether opts or the environment select a cloud. It does not call the cloud,
// and a selected cloud may still be misconfigured.
func Configured(opts Options) bool {
	_, err := loadConfig(opts.Cloud)
	return !errors.Is(err, ErrNotConfigured)
}

// config is one cloud's settings. Keys are those of clouds.yaml with "auth" flattened, which are
// also the OS_ variables in lower case.
type config struct {
	// source names where the settings came from, for messages.
	source string
	// dir is the folder of clouds.yaml, or "" for an openrc.
	dir    string
	values settings
}

type settings map[string]string

var synonyms = map[string]string{
	"tenant_id":     "project_id",
	"tenant_name":   "project_name",
	"user_name":     "username",
	"auth_token":    "token",
	"auth_plugin":   "auth_type",
	"endpoint_type": "interface",
}

// canonical returns the settings under their present names. A present name wins over an old one.
func (s settings) canonical() settings {
	for old, name := range synonyms {
		if value, ok := s[old]; ok {
			s[name] = cmp.Or(s[name], value)
			delete(s, old)
		}
	}
	return s
}

func environment() settings {
	values := settings{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		// An openrc with CRLF line ends leaves a CR on each value.
		if key, ok := strings.CutPrefix(name, "OS_"); ok && strings.TrimRight(value, "\r") != "" {
			values[strings.ToLower(key)] = strings.TrimRight(value, "\r")
		}
	}
	return values.canonical()
}

func loadConfig(cloud string) (config, error) {
	env := environment()
	cloud = strings.TrimSpace(cmp.Or(cloud, env["cloud"]))
	if cloud == "" && env["auth_url"] != "" {
		return config{source: "the OS_ variables", values: env}, nil
	}
	cfg, err := loadCloud(cloud, env)
	if err != nil {
		return config{}, err
	}
	// Of the environment, a named cloud takes only what cannot change who signs in where, so that
	// a forgotten openrc does not redirect it.
	for _, key := range []string{"region_name", "interface"} {
		cfg.values[key] = cmp.Or(env[key], cfg.values[key])
	}
	for _, key := range []string{"password", "application_credential_secret", "cacert", "cert", "key"} {
		cfg.values[key] = cmp.Or(cfg.values[key], env[key])
	}
	return cfg, nil
}

// get returns a setting without the spaces around it. Secrets are read from values directly.
func (c config) get(key string) string { return strings.TrimSpace(c.values[key]) }

// spell names a setting the way the user writes it.
func (c config) spell(key string) string {
	if c.dir == "" {
		return "OS_" + strings.ToUpper(key)
	}
	return key
}

func (c config) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", c.source, fmt.Errorf(format, args...))
}

func (c config) boolean(key string, fallback bool) (bool, error) {
	switch strings.ToLower(c.get(key)) {
	case "":
		return fallback, nil
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, c.errorf("%s is %q; write true or false", c.spell(key), c.get(key))
}

// timeout returns api_timeout, or zero if it is not set.
func (c config) timeout() (time.Duration, error) {
	text := c.get("api_timeout")
	if text == "" {
		return 0, nil
	}
	seconds, err := strconv.ParseFloat(text, 64)
	if err != nil || !(seconds > 0 && seconds <= 86400) {
		return 0, c.errorf("%s is %q; write a number of seconds", c.spell("api_timeout"), text)
	}
	return time.Duration(seconds * float64(time.Second)), nil
}

func (c config) authURL() string {
	url := strings.TrimRight(c.get("auth_url"), "/")
	return strings.TrimSuffix(strings.TrimSuffix(url, "/v2.0"), "/v3") + "/v3"
}

func merge(layers ...settings) settings {
	merged := settings{}
	for _, layer := range layers {
		maps.Copy(merged, layer)
	}
	return merged
}
