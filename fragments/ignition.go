package fragments

import (
	"encoding/json"
	"io/fs"
	"slices"
	"strings"
)

// ignitionVersion is read by every Flatcar release since 3185.
const ignitionVersion = "3.3.0"

type ignitionFile struct {
	Path      string      `json:"path"`
	Mode      fs.FileMode `json:"mode"`
	Overwrite bool        `json:"overwrite"`
	Contents  struct {
		Compression string `json:"compression,omitempty"`
		Source      string `json:"source"`
	} `json:"contents"`
}

type ignitionUnit struct {
	Name     string `json:"name"`
	Enabled  bool   `json:"enabled,omitempty"`
	Contents string `json:"contents"`
}

// Ignition writes the node as an Ignition document.
func (n Node) Ignition() (UserData, error) {
	p, err := n.payload()
	if err != nil {
		return UserData{}, err
	}
	var files []ignitionFile
	var units []ignitionUnit
	for _, file := range p.files {
		if name, ok := strings.CutPrefix(file.Path, unitDir); ok && !strings.Contains(name, "/") {
			units = append(units, ignitionUnit{Name: name, Enabled: slices.Contains(p.enabled, name), Contents: file.Content})
			continue
		}
		entry := ignitionFile{Path: file.Path, Mode: file.Mode, Overwrite: true}
		if file.Path == ValuesPath {
			// Names, placeholders and what replaces them are all valid in a data URL as they are.
			entry.Contents.Source = "data:," + strings.ReplaceAll(file.Content, "\n", "%0A")
		} else {
			entry.Contents.Compression, entry.Contents.Source = "gzip", "data:;base64,"+compress(file.Content)
		}
		files = append(files, entry)
	}
	type object = map[string]any
	config := object{"ignition": object{"version": ignitionVersion}, "storage": object{"files": files}, "systemd": object{"units": units}}
	if len(n.SSHKeys) > 0 {
		config["passwd"] = object{"users": []object{{"name": "core", "sshAuthorizedKeys": n.SSHKeys}}}
	}
	text, err := json.Marshal(config)
	return UserData{Text: string(text) + "\n", Values: n.values(), Files: p.files}, err
}
