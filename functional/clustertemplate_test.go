//go:build functional

package functional

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
)

// coeTemplate runs `openstack coe cluster template ARGS` as the user.
func coeTemplate(t *testing.T, user *labtest.User, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command("openstack", append([]string{"coe", "cluster", "template"}, args...)...)
	cmd.Env, cmd.Stderr = append([]string{"HOME=" + user.Home, "PATH=" + os.Getenv("PATH")}, user.Env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("openstack %q: %v\n%s", args, err, &stderr)
	}
	return string(out)
}

// magnumTemplate makes a template in Magnum for the length of the test, and returns its UUID.
func magnumTemplate(t *testing.T, user *labtest.User, name string) string {
	t.Helper()
	words := strings.Fields(coeTemplate(t, user, "create", name, "--coe", "kubernetes", "--image", "fedora-coreos",
		"--external-network", "public", "--master-lb-enabled", "--docker-volume-size", "20",
		"--labels", "api_master_lb_allowed_cidrs=203.0.113.0/24,198.51.100.7", "-f", "value", "-c", "uuid"))
	uuid := words[len(words)-1]
	t.Cleanup(func() { coeTemplate(t, user, "delete", uuid) })
	return uuid
}

func TestMagnumTemplates(t *testing.T) {
	user, name := labtest.As(t, lab.Member), labtest.Name(t, "template")
	uuid := magnumTemplate(t, user, name)
	refused := func(want string, args ...string) {
		t.Helper()
		if result := user.Run(t, append([]string{"cluster", "template"}, args...)...); result.Code != 1 || !strings.Contains(result.Stderr, want) {
			t.Errorf("%q: want %q, got %s", args, want, result)
		}
	}

	shown := coeTemplate(t, user, "show", name, "-f", "yaml")
	var theirs, ours map[string]any
	labtest.Check(t, yaml.Unmarshal([]byte(shown), &theirs))
	labtest.Check(t, yaml.Unmarshal([]byte(user.Must(t, "coe", "cluster", "template", "show", name, "-f", "yaml").Stdout), &ours))
	if diff := cmp.Diff(theirs, ours); diff != "" {
		t.Errorf("show differs (-openstack +stoker):\n%s", diff)
	}
	if list := user.Must(t, "cluster", "template", "list", "-f", "value"); !strings.Contains(list.Stdout, uuid+" "+name+" None\n") {
		t.Errorf("list lacks the template: %s", list)
	}

	file := filepath.Join(user.Home, "shown.yaml")
	labtest.Check(t, os.WriteFile(file, []byte(shown), 0o600))
	for _, from := range []string{file, name, uuid} {
		got := user.Must(t, "cluster", "template", "create", "copy", "--from", from, "-f", "value", "-c", "labels", "-c", "docker_volume_size").Stdout
		if want := "{'master_lb_allowed_cidrs': '198.51.100.7/32,203.0.113.0/24'}\n20\n"; got != want {
			t.Errorf("from %s: got %q, want %q", from, got, want)
		}
		user.Must(t, "cluster", "template", "delete", "copy")
	}

	refused("openstack coe cluster template update "+uuid, "update", name, "--flavor", "m1.large")
	refused("openstack coe cluster template delete "+uuid, "delete", name)
	refused(`did you mean "`+name+`"?`, "show", name+"x")
	refused(magnumTemplate(t, user, name), "show", name)
}
