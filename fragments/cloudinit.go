package fragments

import (
	"errors"
	"strings"

	"gopkg.in/yaml.v3"
)

type cloudConfig struct {
	SSHKeys []string    `yaml:"ssh_authorized_keys,omitempty"`
	Files   []cloudFile `yaml:"write_files"`
	Run     [][]string  `yaml:"runcmd,flow"`
}

type cloudFile struct {
	Path        string `yaml:"path"`
	Permissions string `yaml:"permissions,omitempty"`
	Encoding    string `yaml:"encoding,omitempty"`
	Content     string `yaml:"content"`
}

// CloudInit writes the node as a cloud-config document.
func (n Node) CloudInit() (UserData, error) {
	p, err := n.payload()
	if err != nil {
		return UserData{}, err
	}
	config := cloudConfig{SSHKeys: n.SSHKeys, Files: []cloudFile{
		{Path: ValuesPath, Permissions: "0600", Content: p.values},
		{Path: archivePath, Permissions: "0600", Encoding: "b64", Content: pack(p.files...)},
	}}
	// The boot runs beside cloud-init's last stage, so that a reboot can resume it.
	enable := []string{"systemctl", "enable", "--now", "--no-block"}
	for _, u := range p.units {
		config.Files = append(config.Files, cloudFile{Path: unitDir + u.name, Content: u.content})
		if u.enabled() {
			enable = append(enable, u.name)
		}
	}
	config.Run = [][]string{enable}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(config), encoder.Close()); err != nil {
		return UserData{}, err
	}
	return p.userData("#cloud-config\n" + text.String()), nil
}
