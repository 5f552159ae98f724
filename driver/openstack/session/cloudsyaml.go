package session

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/stoker-k8s/stoker/internal/suggest"
)

// gophercloud's loaders are not used: they lack trusts and endpoint overrides, and let the
// variables of an unrelated openrc change the user of a named cloud.

// cloudsFile is clouds.yaml, secure.yaml or clouds-public.yaml. Entries stay undecoded, so that a
// fault in one cloud does not block the others.
type cloudsFile struct {
	path         string
	Clouds       map[string]yaml.Node `yaml:"clouds"`
	PublicClouds map[string]yaml.Node `yaml:"public-clouds"`
}

// entry is one cloud, or one region's values.
type entry struct {
	values  settings
	regions []region
}

type region struct {
	Name   string    `yaml:"name"`
	Values yaml.Node `yaml:"values"`
}

// UnmarshalYAML accepts a bare name as well as a mapping.
func (r *region) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&r.Name)
	}
	type plain region
	return node.Decode((*plain)(r))
}

func loadCloud(name string, env settings) (config, error) {
	clouds, err := findFile("clouds", env["client_config_file"])
	if err != nil {
		return config{}, err
	}
	secure, err := findFile("secure", env["client_secure_file"])
	if err != nil {
		return config{}, err
	}
	file := cmp.Or(clouds.path, secure.path)
	names := slices.AppendSeq(slices.Collect(maps.Keys(clouds.Clouds)), maps.Keys(secure.Clouds))
	slices.Sort(names)
	if name, err = chooseCloud(name, slices.Compact(names), file); err != nil {
		return config{}, err
	}

	cfg := config{source: fmt.Sprintf("cloud %q in %s", name, file), dir: filepath.Dir(file)}
	own, err := decodeEntry(clouds.path, clouds.Clouds[name])
	if err != nil {
		return config{}, err
	}
	secrets, err := decodeEntry(secure.path, secure.Clouds[name])
	if err != nil {
		return config{}, err
	}
	profile, err := loadProfile(cmp.Or(own.values["profile"], own.values["cloud"]), cmp.Or(own.values["auth_url"], secrets.values["auth_url"]) == "")
	if err != nil {
		return config{}, cfg.errorf("%w", err)
	}
	cfg.values = merge(profile.values, own.values, secrets.values)
	if len(own.regions) == 0 {
		own.regions = profile.regions
	}
	return cfg, cfg.applyRegion(own.regions, env["region_name"])
}

func chooseCloud(name string, names []string, file string) (string, error) {
	switch {
	case slices.Contains(names, name):
		return name, nil
	case name == "" && len(names) == 1:
		return names[0], nil
	case name == "" && len(names) == 0:
		return "", fmt.Errorf("%w: pass --os-cloud with an entry of clouds.yaml, or source an openrc file", ErrNotConfigured)
	case name == "":
		return "", fmt.Errorf("%w: pass --os-cloud or set OS_CLOUD; %s has %s", ErrNotConfigured, file, strings.Join(names, ", "))
	case file == "":
		return "", fmt.Errorf("cloud %q: found no clouds.yaml in %s; set OS_CLIENT_CONFIG_FILE to its path", name, strings.Join(searchPath(), ", "))
	case len(names) == 0:
		return "", fmt.Errorf("cloud %q: %s has no entries under \"clouds\"", name, file)
	}
	return "", fmt.Errorf("cloud %q is not in %s, which has %s%s", name, file, strings.Join(names, ", "), suggest.Hint(name, names))
}

// loadProfile reads a vendor's defaults. The openstack client has some built in, so a missing one
// is an error only if the cloud needs it.
func loadProfile(name string, needed bool) (entry, error) {
	if name == "" {
		return entry{}, nil
	}
	public, err := findFile("clouds-public", "")
	if err != nil {
		return entry{}, err
	}
	node, ok := public.PublicClouds[name]
	if !ok && needed {
		return entry{}, fmt.Errorf("profile %q is not in %s; add it there, or give the cloud an auth_url", name, cmp.Or(public.path, "any clouds-public.yaml"))
	}
	return decodeEntry(public.path, node)
}

// applyRegion settles the region and lays its own values over the cloud's.
func (c config) applyRegion(regions []region, override string) error {
	name := strings.TrimSpace(cmp.Or(override, c.values["region_name"]))
	var names []string
	for _, r := range regions {
		if name == "" || name == r.Name {
			own, err := decodeEntry(c.source, r.Values)
			maps.Copy(c.values, own.values)
			name, names = r.Name, nil
			if err != nil {
				return err
			}
			break
		}
		names = append(names, r.Name)
	}
	if len(names) > 0 {
		return c.errorf("region %q is not among its regions %s%s", name, strings.Join(names, ", "), suggest.Hint(name, names))
	}
	c.values["region_name"] = name
	c.values["auth_url"] = strings.ReplaceAll(c.values["auth_url"], "{region_name}", name)
	return nil
}

// decodeEntry keeps each scalar as it was typed, so that the password 0123 is not a number.
func decodeEntry(path string, node yaml.Node) (entry, error) {
	result := entry{values: settings{}}
	if node.IsZero() {
		return result, nil
	}
	var fields, auth map[string]yaml.Node
	err := node.Decode(&fields)
	if section, ok := fields["auth"]; ok && err == nil {
		err = section.Decode(&auth)
	}
	if section, ok := fields["regions"]; ok && err == nil {
		err = section.Decode(&result.regions)
	}
	if err != nil {
		return entry{}, yamlError(path, err)
	}
	for _, section := range []map[string]yaml.Node{fields, auth} {
		for key, value := range section {
			var text string
			err := value.Decode(&text)
			// Unquoted, a password that starts with one of [ { ! is a list, a mapping or a tag.
			if isSecret(key) && (err != nil || value.Style&yaml.TaggedStyle != 0 && value.Tag != "!!str") {
				return entry{}, fmt.Errorf("%s: line %d: %s is not text; put it in quotes", path, value.Line, key)
			}
			if text != "" {
				result.values[strings.ReplaceAll(key, "-", "_")] = text
			}
		}
	}
	result.values.canonical()
	return result, nil
}

func isSecret(key string) bool { return key == "password" || key == "application_credential_secret" }

var systemDirs = []string{"/etc/xdg/openstack", "/etc/openstack"}

func searchPath() []string {
	dirs := []string{"."}
	if dir, err := os.UserConfigDir(); err == nil {
		dirs = append(dirs, filepath.Join(dir, "openstack"))
	}
	if home, err := os.UserHomeDir(); err == nil {
		dirs = append(dirs, filepath.Join(home, ".config", "openstack"))
	}
	return append(slices.Compact(dirs), systemDirs...)
}

// findFile reads the explicit path, or else the first file of that name on the search path.
// If there is none, the result is empty.
func findFile(name, explicit string) (cloudsFile, error) {
	if explicit != "" {
		return readFile(explicit)
	}
	for _, dir := range searchPath() {
		for _, extension := range []string{".yaml", ".yml", ".json"} {
			file, err := readFile(filepath.Join(dir, name+extension))
			// A system-wide file that only root may read is not meant for this user.
			if errors.Is(err, fs.ErrNotExist) || (errors.Is(err, fs.ErrPermission) && slices.Contains(systemDirs, dir)) {
				continue
			}
			return file, err
		}
	}
	return cloudsFile{}, nil
}

func readFile(path string) (cloudsFile, error) {
	data, err := os.ReadFile(path) //nolint:gosec // The user names this file.
	if err != nil {
		return cloudsFile{}, fmt.Errorf("read the cloud configuration: %w", err)
	}
	file := cloudsFile{path: path}
	if err := yaml.Unmarshal(data, &file); err != nil {
		return cloudsFile{}, yamlError(path, err)
	}
	return file, nil
}

// The parser quotes values, and takes an unquoted password that starts with * for an alias.
var (
	wrongShape   = regexp.MustCompile(`(?s)unmarshal errors:\s*(line \d+): cannot unmarshal.*`)
	unknownAlias = regexp.MustCompile(`(?s)unknown anchor '.*`)
)

func yamlError(path string, err error) error {
	text := strings.TrimPrefix(err.Error(), "yaml: ")
	text = wrongShape.ReplaceAllString(text, "$1: wrong kind of value; clouds, each cloud and auth are mappings, and regions is a list")
	text = unknownAlias.ReplaceAllString(text, "a value starts with * but names no anchor; put it in quotes")
	return fmt.Errorf("%s: %s", path, strings.Join(strings.Fields(strings.TrimPrefix(text, "unmarshal errors:")), " "))
}
