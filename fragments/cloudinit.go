package fragments

import (
	"errors"
	"fmt"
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
	// Enabling also makes systemd read the new units. The boot then runs beside cloud-init's last stage.
	config := cloudConfig{SSHKeys: n.SSHKeys, Run: [][]string{append([]string{"systemctl", "enable", "--now", "--no-block"}, p.enabled...)}}
	for _, file := range p.files {
		entry := cloudFile{Path: file.Path, Content: file.Content}
		if file.Mode != 0o644 {
			entry.Permissions = fmt.Sprintf("%#o", file.Mode)
		}
		if packed := compress(file.Content); file.Path != ValuesPath && !staysPlain(file.Content, packed) {
			entry.Encoding, entry.Content = "gz+b64", packed
		}
		config.Files = append(config.Files, entry)
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(config), encoder.Close()); err != nil {
		return UserData{}, err
	}
	return UserData{Text: "#cloud-config\n" + text.String(), Values: n.values(), Files: p.files}, nil
}

// staysPlain reports whether text is too short to gain by compression, and holds nothing that the stack would replace.
func staysPlain(text, packed string) bool {
	return len(text) < len(packed) && !strings.Contains(text, "@@")
}
