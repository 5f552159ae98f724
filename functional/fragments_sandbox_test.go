//go:build functional

package functional

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
	"github.com/stoker-k8s/stoker/internal/nodetest"
	"github.com/stoker-k8s/stoker/templates/node"
	"github.com/stoker-k8s/stoker/templates/spec"
)

// sandbox holds a node's files in a folder, with every system path in them moved there.
// Its scripts run on the host, with stubs for the programs that would change it.
type sandbox struct {
	t        *testing.T
	root     string
	userData string
	files    map[string]fragments.File
}

var systemPath = regexp.MustCompile(`(?m)(^|[\s="'<>])(/(?:etc|opt|var|run|usr/local)/)`)

func newSandbox(t *testing.T, c *spec.Cluster, g *spec.NodeGroup, values map[fragments.Value]string) *sandbox {
	t.Helper()
	data, err := node.UserData(c, g)
	labtest.Check(t, err)
	// The name of a test's own folder may hold characters that a unit cannot.
	root, err := os.MkdirTemp("", "sandbox")
	labtest.Check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	s := &sandbox{t: t, root: root, userData: nodetest.Fill(data, values)}
	s.files = nodetest.Unpack(t, s.userData)
	for path, file := range s.files {
		s.write(path, file.Mode, s.moved(file.Content))
	}
	for _, program := range []string{"systemctl", "journalctl", "sysctl", "iptables", "kubelet", "kubectl", "containerd", "crictl", "update-ca-certificates"} {
		s.stub(program, "")
	}
	return s
}

func (s *sandbox) moved(text string) string {
	return systemPath.ReplaceAllString(text, "${1}"+s.root+"${2}")
}

func (s *sandbox) write(path string, mode fs.FileMode, content string) {
	s.t.Helper()
	labtest.Check(s.t, os.MkdirAll(filepath.Dir(s.root+path), 0o755))
	labtest.Check(s.t, os.WriteFile(s.root+path, []byte(content), mode))
}

func (s *sandbox) read(path string) string {
	s.t.Helper()
	content, err := os.ReadFile(s.root + path)
	labtest.Check(s.t, err)
	return string(content)
}

// stub replaces a program with a script, and records its calls in /calls.
func (s *sandbox) stub(program, script string) {
	s.t.Helper()
	s.write("/stubs/"+program, 0o755, "#!/bin/bash\necho \""+program+" $*\" >>"+s.root+"/calls\n"+s.moved(script)+"\n")
}

func (s *sandbox) try(script string) (string, error) {
	ctx, cancel := context.WithTimeout(s.t.Context(), 3*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "bash", "-ec", s.moved(script))
	cmd.Dir, cmd.WaitDelay = s.root, time.Second
	// The lab's cache has a kubeadm, where PATH has none.
	cmd.Env = []string{"HOME=" + s.root, "PATH=" + s.root + "/stubs:" + os.Getenv("PATH") + ":/usr/sbin:" + lab.CachePath("node", "ubuntu", "usr", "bin")}
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (s *sandbox) must(script string) string {
	s.t.Helper()
	out, err := s.try(script)
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return out
}
