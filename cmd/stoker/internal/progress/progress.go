// Package progress shows how an operation advances: as a live view on a terminal, and as plain
// lines anywhere else.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/stoker-k8s/stoker/driver/poll"
)

// View shows the progress of one operation. Close it before printing anything else.
type View struct {
	mu      sync.Mutex
	style   style
	state   state
	started bool
	closed  chan struct{}
}

// state is all that is known about the operation.
type state struct {
	start        time.Time
	status, note string
	tracker      poll.Tracker
}

// style is a way to show the state. Calls never overlap.
type style interface {
	report(s *state, events []poll.Event)
	tick(s *state)
	close(s *state)
}

// New returns a live view if w is a terminal, and plain lines if not.
func New(w io.Writer) *View {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return Plain(w)
	}
	return newView(&live{w: w, size: func() (int, int) {
		width, height, err := term.GetSize(int(file.Fd()))
		if err != nil || width == 0 {
			return 80, 24
		}
		return width, height
	}})
}

// Plain returns a view of plain lines, for when something else writes to the same terminal.
func Plain(w io.Writer) *View { return newView(&plain{w: w, lastLine: time.Now()}) }

func newView(s style) *View {
	return &View{style: s, state: state{start: time.Now()}, closed: make(chan struct{})}
}

// Report shows one step. It fits poll.Options.Report.
func (v *View) Report(p poll.Progress) {
	v.locked(func() {
		if !v.started {
			v.started = true
			go v.keepTicking()
		}
		if p.Status != "" {
			v.state.status = p.Status
		}
		v.state.note = oneLine(p.Note)
		v.style.report(&v.state, v.state.tracker.Add(p.Events))
	})
}

// Close ends the view. It may be called more than once.
func (v *View) Close() {
	v.locked(func() {
		close(v.closed)
		if v.started {
			v.style.close(&v.state)
		}
	})
}

// keepTicking keeps the times moving between steps, which can be a minute apart.
func (v *View) keepTicking() {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-v.closed:
			return
		case <-ticker.C:
			v.locked(func() { v.style.tick(&v.state) })
		}
	}
}

// locked runs f unless the view is closed.
func (v *View) locked(f func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	select {
	case <-v.closed:
	default:
		f()
	}
}

func eventLine(event poll.Event) string {
	name := event.Resource
	if name == "" {
		name = "(stack)"
	}
	line := fmt.Sprintf("%s %s %s", event.Time.UTC().Format(time.RFC3339), oneLine(name), event.Status)
	// This is Heat's reason for every event that has none.
	if event.Reason != "" && event.Reason != "state changed" {
		line += ": " + oneLine(event.Reason)
	}
	return line
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func since(t time.Time) time.Duration { return max(0, time.Since(t)).Round(time.Second) }
