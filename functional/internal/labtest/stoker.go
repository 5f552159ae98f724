package labtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
)

// build keeps one binary for each checkout, so Go links it again only after a change.
var build = sync.OnceValues(func() (string, error) {
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return "", fmt.Errorf("find the module: %w", err)
	}
	binary := filepath.Join(strings.TrimSpace(string(root)), "bin", "functional", "stoker")
	output, err := exec.Command("go", "build", "-buildvcs=false", "-o", binary, "github.com/stoker-k8s/stoker/cmd/stoker").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("build stoker: %w\n%s", err, output)
	}
	return binary, nil
})

// Binary returns the path of stoker as built from this checkout, or $STOKER_BINARY.
func Binary(t testing.TB) string {
	t.Helper()
	if binary := os.Getenv("STOKER_BINARY"); binary != "" {
		return binary
	}
	binary, err := build()
	Check(t, err)
	return binary
}

// User runs stoker in a home folder that starts empty, with no variables but HOME and Env.
type User struct {
	Home string
	// Env holds NAME=value pairs, of which the last counts.
	Env []string
}

// As returns a user of one of the lab's clouds.
func As(t testing.TB, cloud string) *User {
	t.Helper()
	Cloud(t, cloud)
	return WithEnv(t, "OS_CLIENT_CONFIG_FILE="+lab.Path("clouds.yaml"), "OS_CLOUD="+cloud)
}

// WithEnv returns a user who has only these variables, such as those of OpenRC.
func WithEnv(t testing.TB, env ...string) *User {
	return &User{Home: t.TempDir(), Env: env}
}

// OpenRC returns the variables that the lab's openrc sets.
func OpenRC(t testing.TB) []string {
	t.Helper()
	data, err := os.ReadFile(lab.Path("openrc"))
	Check(t, err)
	return strings.Fields(strings.ReplaceAll(string(data), "export ", ""))
}

// Result is what a command left.
type Result struct {
	Code           int
	Stdout, Stderr string
}

func (r Result) String() string {
	return fmt.Sprintf("exit %d\nstdout:\n%s\nstderr:\n%s", r.Code, r.Stdout, r.Stderr)
}

// Process is a running stoker. It is killed when the test ends.
type Process struct {
	*os.Process
	// Wait returns the result once stoker has ended. After a kill its Code is -1.
	Wait func() Result
}

// Start runs stoker in the background.
func (u *User) Start(t testing.TB, args ...string) Process {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(Binary(t), args...)
	cmd.Dir, cmd.Env = u.Home, append([]string{"HOME=" + u.Home}, u.Env...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	began := time.Now()
	Check(t, cmd.Start())
	wait := sync.OnceValue(func() Result {
		_ = cmd.Wait() // the exit code tells
		code := cmd.ProcessState.ExitCode()
		t.Logf("stoker %s: exit %d after %.1fs", strings.Join(args, " "), code, time.Since(began).Seconds())
		return Result{Code: code, Stdout: stdout.String(), Stderr: stderr.String()}
	})
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // it has usually ended
		wait()
	})
	return Process{Process: cmd.Process, Wait: wait}
}

// Run runs stoker to its end, whatever its exit code.
func (u *User) Run(t testing.TB, args ...string) Result {
	t.Helper()
	return u.Start(t, args...).Wait()
}

// Must runs stoker, and ends the test unless it succeeds.
func (u *User) Must(t testing.TB, args ...string) Result {
	t.Helper()
	result := u.Run(t, args...)
	if result.Code != 0 {
		t.Fatalf("stoker %s: %s", strings.Join(args, " "), result)
	}
	return result
}

// JSON runs stoker with -f json, and decodes what it prints.
func (u *User) JSON(t testing.TB, into any, args ...string) {
	t.Helper()
	Check(t, json.Unmarshal([]byte(u.Must(t, append(args, "-f", "json")...).Stdout), into))
}

// Template writes a cluster template that suits the lab, with these fields changed
// (nil removes one), and returns its path.
func Template(t testing.TB, changes map[string]any) string {
	t.Helper()
	fields := map[string]any{
		"name":                "lab",
		"image_id":            "ubuntu",
		"flavor_id":           "m1.small",
		"master_flavor_id":    "m1.medium",
		"keypair_id":          "lab-key",
		"external_network_id": "public",
		"master_lb_enabled":   true,
		"floating_ip_enabled": false,
	}
	maps.Copy(fields, changes)
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })
	data, err := json.Marshal(fields)
	Check(t, err)
	path := filepath.Join(t.TempDir(), "template.json")
	Check(t, os.WriteFile(path, data, 0o600))
	return path
}
