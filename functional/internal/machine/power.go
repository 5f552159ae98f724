//go:build linux

package machine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/stoker-k8s/stoker/functional/internal/vnet"
)

// cgroups returns the machine's root in each hierarchy. They, not a recorded pid, tell which processes are its own.
func (m Machine) cgroups() []string { return fields(m.path("cgroups")) }

// init returns the pid of the machine's systemd, or "".
func (m Machine) init() string {
	for _, root := range m.cgroups() {
		for _, scope := range []string{"init.scope", "payload/init.scope"} {
			for _, pid := range fields(filepath.Join(root, scope, "cgroup.procs")) {
				if status, _ := os.ReadFile("/proc/" + pid + "/status"); strings.Contains(string(status), "\t"+pid+"\t1\nNSpgid") {
					return pid
				}
			}
		}
	}
	return ""
}

// Running reports whether the machine's systemd runs.
func (m Machine) Running() bool { return m.init() != "" }

// PowerOff pulls the plug, and keeps the disk.
func (m Machine) PowerOff() error {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		var err error
		for _, root := range m.cgroups() {
			err = errors.Join(err, killCgroup(root))
		}
		if err == nil {
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("power off %s: %w", m, err)
		}
	}
}

// killCgroup fails for as long as a killed process lingers.
func killCgroup(root string) error {
	var groups []string
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			groups = append(groups, path)
		}
		return nil
	})
	var busy error
	for _, group := range slices.Backward(groups) {
		// A process that runc had frozen when it was killed cannot die until it is thawed.
		if state := filepath.Join(group, "freezer.state"); len(fields(state)) > 0 {
			_ = os.WriteFile(state, []byte("THAWED"), 0) // the group may be gone
		}
		for _, field := range fields(filepath.Join(group, "cgroup.procs")) {
			if pid, err := strconv.Atoi(field); err == nil && pid > 1 {
				_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended
			}
		}
		if err := syscall.Rmdir(group); err != nil && !errors.Is(err, fs.ErrNotExist) {
			busy = fmt.Errorf("remove %s: %w", group, err)
		}
	}
	_ = syscall.Rmdir(filepath.Dir(root)) // the parent of all machines goes with the last one
	return busy
}

// fields returns the words of a file, and none if it is missing.
func fields(path string) []string {
	data, _ := os.ReadFile(path)
	return strings.Fields(string(data))
}

// Halt powers off the machines whose name starts with the prefix, and removes the namespaces whose name does.
// Only the disks of Nova's servers stay, since these boot again with the lab.
func Halt(prefix string) error {
	var err error
	for _, m := range All(prefix) {
		if strings.HasPrefix(string(m), ServerPrefix) {
			err = errors.Join(err, m.PowerOff(), m.detachVolumes())
		} else {
			err = errors.Join(err, m.Remove())
		}
	}
	return errors.Join(err, vnet.RemoveAll(prefix))
}
