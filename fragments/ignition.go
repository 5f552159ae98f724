package fragments

import (
	"encoding/json"
	"strings"
)

// ignitionVersion is the newest that Ignition 2.14 reads.
const ignitionVersion = "3.3.0"

// Ignition writes the node as an Ignition document.
func (n Node) Ignition() (UserData, error) {
	p, err := n.payload()
	if err != nil {
		return UserData{}, err
	}
	type object = map[string]any
	file := func(path, source string) object {
		return object{"path": path, "mode": 0o600, "overwrite": true, "contents": object{"source": source}}
	}
	var units []object
	for _, u := range p.units {
		entry := object{"name": u.name, "contents": u.content}
		if u.enabled() {
			entry["enabled"] = true
		}
		units = append(units, entry)
	}
	config := object{
		"ignition": object{"version": ignitionVersion},
		"storage": object{"files": []object{
			// Names, placeholders and what replaces them are all valid in a data URL as they are.
			file(ValuesPath, "data:,"+strings.ReplaceAll(p.values, "\n", "%0A")),
			file(archivePath, "data:;base64,"+pack(p.files...)),
		}},
		"systemd": object{"units": units},
	}
	if len(n.SSHKeys) > 0 {
		config["passwd"] = object{"users": []object{{"name": "core", "sshAuthorizedKeys": n.SSHKeys}}}
	}
	text, err := json.Marshal(config)
	return p.userData(string(text) + "\n"), err
}
