package nodetest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"testing"

	ignition "github.com/coreos/ignition/v2/config/v3_3"
	"github.com/vincent-petithory/dataurl"
	"gopkg.in/yaml.v3"

	"github.com/stoker-k8s/stoker/fragments"
)

// Values are what a stack might fill in for the first master.
func Values() map[fragments.Value]string {
	return map[fragments.Value]string{
		fragments.NodeName: "web-master-0", fragments.NodeAddress: "10.0.0.11", fragments.Bootstrap: "init",
		fragments.SubnetCIDR: "10.0.0.0/24", fragments.APIAddress: "10.0.0.5", fragments.APIPublicAddress: "198.51.100.5",
		fragments.NodePublicAddress: "198.51.100.11", fragments.EtcdAddress: "10.0.0.6", fragments.MasterAddresses: "10.0.0.11,10.0.0.12,10.0.0.13",
		fragments.SignalToken: "gAAAA-signal_token=", fragments.KeysToken: "gAAAA-keys_token", fragments.JoinCredential: "a+b/c==",
	}
}

// Fill replaces the placeholders as a stack does: as plain text.
func Fill(data fragments.UserData, values map[fragments.Value]string) string {
	text := data.Text
	for _, name := range data.Values {
		text = strings.ReplaceAll(text, name.Placeholder(), values[name])
	}
	return text
}

// Unpack returns by path the files that user data of either format writes.
// Ignition's own library reads an Ignition document, and must have nothing to say about it.
func Unpack(t testing.TB, text string) map[string]fragments.File {
	t.Helper()
	files := map[string]fragments.File{}
	add := func(path string, mode fs.FileMode, content []byte) {
		if !strings.HasSuffix(path, ".tar.gz") {
			files[path] = fragments.File{Path: path, Mode: mode, Content: string(content)}
			return
		}
		archive := tar.NewReader(must(gzip.NewReader(bytes.NewReader(content)))(t))
		for header, err := archive.Next(); !errors.Is(err, io.EOF); header, err = archive.Next() {
			path := "/" + must(header, err)(t).Name
			files[path] = fragments.File{Path: path, Mode: header.FileInfo().Mode(), Content: string(must(io.ReadAll(archive))(t))}
		}
	}
	if strings.HasPrefix(text, "#cloud-config\n") {
		unpackCloudConfig(t, text, add)
		return files
	}
	config, report, err := ignition.Parse([]byte(text))
	if err != nil || len(report.Entries) > 0 {
		t.Fatalf("Ignition: %v\n%s", err, report)
	}
	for _, file := range config.Storage.Files {
		add(file.Path, fs.FileMode(*file.Mode), must(dataurl.DecodeString(*file.Contents.Source))(t).Data)
	}
	for _, unit := range config.Systemd.Units {
		add("/etc/systemd/system/"+unit.Name, 0o644, []byte(*unit.Contents))
	}
	return files
}

func unpackCloudConfig(t testing.TB, text string, add func(string, fs.FileMode, []byte)) {
	var config struct {
		Files []struct{ Path, Permissions, Encoding, Content string } `yaml:"write_files"`
	}
	if err := yaml.Unmarshal([]byte(text), &config); err != nil {
		t.Fatal(err)
	}
	for _, file := range config.Files {
		mode, content := uint64(0o644), []byte(file.Content)
		if file.Permissions != "" {
			mode = must(strconv.ParseUint(file.Permissions, 8, 32))(t)
		}
		if file.Encoding == "b64" {
			content = must(base64.StdEncoding.DecodeString(file.Content))(t)
		}
		add(file.Path, fs.FileMode(mode), content)
	}
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
