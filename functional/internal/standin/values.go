package standin

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/stoker-k8s/stoker/fragments"
)

// ErrNoValues marks user data that is not stoker's.
var ErrNoValues = errors.New("the user data writes no " + fragments.ValuesPath)

// Values is a node's values file.
type Values map[fragments.Value]string

// ReadValues finds the values file in cloud-init or Ignition user data.
func ReadValues(userData []byte) (Values, error) {
	read := fromCloudInit
	if json.Valid(userData) {
		read = fromIgnition
	}
	text, err := read(userData)
	if err != nil {
		return nil, err
	}
	values := Values{}
	for line := range strings.Lines(text) {
		if name, value, ok := strings.Cut(strings.TrimSuffix(line, "\n"), "="); ok {
			values[fragments.Value(name)] = value
		}
	}
	return values, nil
}

func fromCloudInit(userData []byte) (string, error) {
	if !strings.HasPrefix(string(userData), "#cloud-config") {
		return "", ErrNoValues
	}
	var config struct {
		Files []struct{ Path, Content string } `yaml:"write_files"`
	}
	if err := yaml.Unmarshal(userData, &config); err != nil {
		return "", err
	}
	for _, file := range config.Files {
		if file.Path == fragments.ValuesPath {
			return file.Content, nil
		}
	}
	return "", ErrNoValues
}

func fromIgnition(userData []byte) (string, error) {
	var config struct {
		Storage struct {
			Files []struct {
				Path     string
				Contents struct{ Source string }
			}
		}
	}
	if err := json.Unmarshal(userData, &config); err != nil {
		return "", err
	}
	for _, file := range config.Storage.Files {
		if file.Path == fragments.ValuesPath {
			kind, text, _ := strings.Cut(file.Contents.Source, ",")
			if !strings.HasPrefix(kind, "data:") || strings.HasSuffix(kind, ";base64") {
				return "", fmt.Errorf("%s is not a plain data URL, so Heat cannot have filled it in", file.Path)
			}
			return url.PathUnescape(text)
		}
	}
	return "", ErrNoValues
}
