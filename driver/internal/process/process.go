// Package process lets a command tell that the holder of a lease was a process on this machine and has ended.
package process

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// Self identifies this process, in at most 32 characters.
func Self() string { return fmt.Sprintf("%s.%d", machine(), os.Getpid()) }

// Gone reports whether the process that called itself id has certainly ended.
func Gone(id string) bool {
	where, number, _ := strings.Cut(id, ".")
	pid, err := strconv.Atoi(number)
	if err != nil || pid <= 0 || where == "" || where != machine() {
		return false
	}
	return errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}

// machine names the space in which process ids are unique, which a host name does not: containers share them.
// It is empty where the system does not say.
func machine() string {
	boot, err := os.ReadFile("/proc/sys/kernel/random/boot_id")
	if err != nil {
		return ""
	}
	namespace, err := os.Readlink("/proc/self/ns/pid")
	if err != nil {
		return ""
	}
	sum := sha256.Sum256(append(boot, namespace...))
	return fmt.Sprintf("%x", sum[:10])
}
