package process

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"testing"
)

func TestGone(t *testing.T) {
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^$")
	if err := child.Run(); err != nil {
		t.Fatal(err)
	}
	for id, want := range map[string]bool{
		Self(): false,
		fmt.Sprintf("%s.%d", machine(), child.Process.Pid): runtime.GOOS == "linux",
		fmt.Sprintf("elsewhere.%d", child.Process.Pid):     false,
		fmt.Sprintf(".%d", child.Process.Pid):              false,
		machine() + ".-99999":                              false,
		"":                                                 false,
	} {
		if got := Gone(id); got != want {
			t.Errorf("Gone(%q) = %v, want %v", id, got, want)
		}
	}
}
