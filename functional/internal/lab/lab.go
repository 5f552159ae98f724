// Package lab finds the running lab, and signs in to it without the product's code.
package lab

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// The clouds of the lab's clouds.yaml.
const (
	Member      = "lab"
	OtherMember = "lab-other"
	Admin       = "lab-admin"
)

// Path returns a path in the lab's state folder.
func Path(elem ...string) string {
	return filepath.Join(cmp.Or(os.Getenv("LAB_DIR"), "/var/tmp/stoker-lab"), filepath.Join(elem...))
}

// CachePath returns a path in the folder that holds the node image.
func CachePath(elem ...string) string {
	return filepath.Join(cmp.Or(os.Getenv("LAB_CACHE"), "/var/cache/stoker-lab"), filepath.Join(elem...))
}

// Running reports whether the process that up.sh started under this name still lives.
func Running(daemon string) bool {
	record, err := os.ReadFile(Path("pid", daemon))
	if err != nil {
		return false
	}
	pid, _, _ := strings.Cut(string(record), " ")
	cwd, err := os.Stat(fmt.Sprintf("/proc/%s/cwd", pid))
	if err != nil {
		return false
	}
	dir, err := os.Stat(Path())
	return err == nil && os.SameFile(cwd, dir)
}
