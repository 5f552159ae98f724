package progress

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/stoker-k8s/stoker/driver/poll"
)

func step(note string, lines ...string) poll.Progress {
	p := poll.Progress{Status: "CREATE_IN_PROGRESS", Note: note}
	for _, line := range lines {
		f := strings.SplitN(line, " ", 3)
		p.Events = append(p.Events, poll.Event{ID: line, Time: time.Now(), Resource: f[0], Status: f[1], Reason: f[2]})
	}
	return p
}

func TestF13APipeGetsPlainLinesAndReminders(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		view := New(&out)
		view.Report(step("submitted", " CREATE_IN_PROGRESS started", "wait CREATE_IN_PROGRESS state changed"))
		view.Report(step("submitted"))
		time.Sleep(65500 * time.Millisecond)
		view.Report(step("", "wait CREATE_FAILED two\nlines"))
		view.Close()
		view.Close()
		view.Report(step("after the end"))
		want := `2000-01-01T00:00:00Z (stack) CREATE_IN_PROGRESS: started
2000-01-01T00:00:00Z wait CREATE_IN_PROGRESS
2000-01-01T00:00:00Z submitted
2000-01-01T00:00:30Z still waiting for wait (30s)
2000-01-01T00:01:00Z still waiting for wait (1m0s)
2000-01-01T00:01:05Z wait CREATE_FAILED: two lines
`
		if diff := cmp.Diff(want, out.String()); diff != "" {
			t.Error(diff)
		}
	})
}

func TestTheLiveViewFitsTheTerminal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		view := newView(&live{w: &out, size: func() (int, int) { return 45, 5 }})
		lines := []string{"net CREATE_COMPLETE "}
		for i := range 4 {
			lines = append(lines, fmt.Sprintf("workers/%d-%s CREATE_IN_PROGRESS ", i, strings.Repeat("x", 40*i)))
		}
		view.Report(step("", lines...))
		time.Sleep(7500 * time.Millisecond)
		view.Close()

		frames := strings.Split(out.String(), eraseBelow)
		want := []string{
			"CREATE_IN_PROGRESS  1 done, 4 pending  7s\n" +
				"       7s  create  workers/0-\n" +
				"       7s  create  workers/1-xxxxxxxxxxxx...\n" +
				"  and 2 more\n\x1b[4A",
			"CREATE_IN_PROGRESS  1 done  8s\n",
		}
		if diff := cmp.Diff(want, frames[len(frames)-2:]); diff != "" {
			t.Error(diff)
		}
	})
}
