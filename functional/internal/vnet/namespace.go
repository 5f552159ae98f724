//go:build linux

// Package vnet is the lab's data plane: switches, filtered ports and load balancers.
// All of it lives in network namespaces, and none has a link to the host's.
package vnet

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const namespacePrefix = "stoker-lab."

// Namespace is one of the lab's network namespaces.
type Namespace string

// Path is the file that holds the namespace.
func (n Namespace) Path() string { return filepath.Join("/run/netns", n.fullName()) }

func (n Namespace) fullName() string { return namespacePrefix + string(n) }

func (n Namespace) exists() bool {
	_, err := os.Stat(n.Path())
	return err == nil
}

func (n Namespace) create() error {
	if err := run("", "ip", "netns", "add", n.fullName()); err != nil {
		return err
	}
	return n.ip("link set lo up")
}

// remove also ends what runs in the namespace.
func (n Namespace) remove() error {
	if !n.exists() {
		return nil
	}
	pids, _ := exec.Command("ip", "netns", "pids", n.fullName()).Output() // fails for a half-made namespace
	for field := range strings.FieldsSeq(string(pids)) {
		if pid, err := strconv.Atoi(field); err == nil && pid != os.Getpid() {
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended
		}
	}
	return run("", "ip", "netns", "delete", n.fullName())
}

// RemoveAll removes each of the lab's namespaces whose name starts with the prefix.
func RemoveAll(prefix string) error {
	paths, err := filepath.Glob(Namespace(prefix).Path() + "*")
	for _, path := range paths {
		err = errors.Join(err, Namespace(strings.TrimPrefix(filepath.Base(path), namespacePrefix)).remove())
	}
	return err
}

// ip runs lines of ip(8).
func (n Namespace) ip(lines ...string) error {
	return run(strings.Join(lines, "\n"), "ip", "-netns", n.fullName(), "-batch", "-")
}

func (n Namespace) run(input string, command ...string) error {
	return run(input, append([]string{"nsenter", "--net=" + n.Path()}, command...)...)
}

func run(input string, command ...string) error {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin = strings.NewReader(input)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", strings.Join(command, " "), err, bytes.TrimSpace(output))
	}
	return nil
}

// inside calls open on a thread that is in the namespace. A socket stays where it was made.
func inside[T any](n Namespace, open func() (T, error)) (result T, err error) {
	target, err := os.Open(n.Path())
	if err != nil {
		return result, err
	}
	defer target.Close()

	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	home, err := os.Open("/proc/thread-self/ns/net")
	if err != nil {
		return result, err
	}
	defer home.Close()
	if err := unix.Setns(int(target.Fd()), unix.CLONE_NEWNET); err != nil {
		return result, fmt.Errorf("enter %s: %w", n.Path(), err)
	}
	defer func() {
		if err := unix.Setns(int(home.Fd()), unix.CLONE_NEWNET); err != nil {
			panic(fmt.Errorf("a thread is stuck in %s: %w", n.Path(), err))
		}
	}()
	return open()
}

func (n Namespace) listen(address string) (net.Listener, error) {
	return inside(n, func() (net.Listener, error) { return net.Listen("tcp4", address) })
}
