//go:build linux

package machine

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed attach.sh
var attachScript string

// Attach shows a volume to the running machine where a virtio disk would be. The volume's
// content is a part of the machine's disk, and so does not move to another server.
func (m Machine) Attach(ctx context.Context, volumeID string, gibibytes int) error {
	image := m.path(volumeID + ".volume")
	if output, err := exec.CommandContext(ctx, "truncate", fmt.Sprintf("--size=%dG", gibibytes), image).CombinedOutput(); err != nil {
		return fmt.Errorf("make %s: %w: %s", image, err, output)
	}
	device, err := exec.CommandContext(ctx, "losetup", "--find", "--nooverlap", "--show", image).Output()
	if err != nil {
		return fmt.Errorf("find a loop device for %s: %w", image, err)
	}
	if output, err := m.Command(ctx, "bash", "-c", attachScript, "attach", strings.TrimSpace(string(device)), volumeID).CombinedOutput(); err != nil {
		return fmt.Errorf("attach %s: %w: %s", image, err, output)
	}
	return nil
}

func (m Machine) detachVolumes() error {
	images, err := filepath.Glob(m.path("*.volume"))
	for _, image := range images {
		devices, listErr := exec.Command("losetup", "--list", "--noheadings", "--output=NAME", "--associated", image).Output()
		err = errors.Join(err, listErr)
		for device := range strings.FieldsSeq(string(devices)) {
			err = errors.Join(err, exec.Command("losetup", "--detach", device).Run())
		}
	}
	return err
}
