//go:build linux

// Package machine runs a node: a systemd-nspawn container that boots the lab's image with real user data.
package machine

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/vnet"
)

var (
	//go:embed prepare.sh
	prepareScript string
	//go:embed boot.sh
	bootScript string
	//go:embed cni.json
	cniConfig string

	validName = regexp.MustCompile(`^[a-z0-9][a-z0-9-]*$`)
)

// Machine is the name of a node. Its state is on disk, so any process can enter or remove it.
type Machine string

// OfServer returns the machine that the hypervisor runs for a Nova server.
func OfServer(id string) Machine { return Machine(ServerPrefix + id) }

// ServerPrefix starts the name of every machine and namespace that the hypervisor owns.
const ServerPrefix = "nova-"

// All returns the machines whose name starts with the prefix.
func All(prefix string) []Machine {
	dirs, _ := filepath.Glob(Machine(prefix + "*").path())
	machines := make([]Machine, len(dirs))
	for i, dir := range dirs {
		machines[i] = Machine(filepath.Base(dir))
	}
	return machines
}

func (m Machine) path(elem ...string) string {
	return lab.Path("nodes", string(m), filepath.Join(elem...))
}

// Instance is what a cloud tells a server at its first boot.
type Instance struct {
	ID, Hostname string
	// Distro is "ubuntu" for cloud-init, or "flatcar" for Ignition.
	Distro   string
	UserData []byte
}

// Boot starts the machine behind a plugged port. The first boot makes its disk.
func (m Machine) Boot(instance Instance, port vnet.Port) error {
	if _, err := os.Stat(m.path("prepared")); err != nil {
		if err := m.prepare(instance, port); err != nil {
			return fmt.Errorf("prepare %s: %w", instance.Hostname, err)
		}
	}
	console, err := os.OpenFile(m.path("console.log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer console.Close()
	cmd := m.script("--mount", bootScript, string(m), port.Guest().Path())
	cmd.Stdout, cmd.Stderr = console, console
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for !m.Running() {
		select {
		case err := <-ended:
			return errors.Join(fmt.Errorf("%s did not boot, see %s", instance.Hostname, console.Name()), err)
		case <-time.After(100 * time.Millisecond):
		}
	}
	return nil
}

func (m Machine) prepare(instance Instance, port vnet.Port) error {
	if err := m.Remove(); err != nil {
		return err
	}
	for name, content := range map[string]string{
		"seed/user-data":                      string(instance.UserData),
		"seed/meta-data":                      fmt.Sprintf("instance-id: %q\nlocal-hostname: %q\n", instance.ID, instance.Hostname),
		"upper/etc/hostname":                  instance.Hostname + "\n",
		"upper/etc/resolv.conf":               fmt.Sprintf("nameserver %s\n", port.Switch.Gateway.Addr()),
		"upper/etc/cni/net.d/10-lab.conflist": strings.Replace(cniConfig, "POD_RANGE", port.Pods().String(), 1),
	} {
		if err := os.MkdirAll(filepath.Dir(m.path(name)), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(m.path(name), []byte(content), 0o644); err != nil {
			return err
		}
	}
	if output, err := m.script("-mn", prepareScript, lab.CachePath("node"), instance.Distro).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return os.WriteFile(m.path("prepared"), nil, 0o600)
}

// FirstBoot returns when the machine first started.
func (m Machine) FirstBoot() (time.Time, error) {
	info, err := os.Stat(m.path("prepared"))
	if err != nil {
		return time.Time{}, err
	}
	return info.ModTime(), nil
}

func (m Machine) script(namespaces, text string, args ...string) *exec.Cmd {
	cmd := exec.Command("unshare", append([]string{namespaces, "bash", "-c", text, string(m)}, args...)...)
	cmd.Dir, cmd.Env = m.path(), []string{"PATH=/usr/sbin:/usr/bin"}
	return cmd
}

// Command returns a command that runs as root in the machine.
func (m Machine) Command(ctx context.Context, args ...string) *exec.Cmd {
	pid := m.init()
	cmd := exec.CommandContext(ctx, "nsenter", append([]string{"-t", pid, "-m", "-u", "-i", "-n", "-p", "-r", "-w", "--"}, args...)...)
	cmd.Env = []string{"PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/opt/bin", "HOME=/root", "LANG=C.UTF-8"}
	cmd.WaitDelay = time.Second
	if pid == "" {
		cmd.Err = fmt.Errorf("the node %s does not run", m)
	}
	return cmd
}

// Remove powers the machine off and deletes its disk.
func (m Machine) Remove() error {
	if !validName.MatchString(string(m)) {
		return fmt.Errorf("%q is no name for a node: use a-z, 0-9 and -", m)
	}
	if err := errors.Join(m.PowerOff(), m.detachVolumes()); err != nil {
		return err
	}
	return os.RemoveAll(m.path())
}
