package progress

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/stoker-k8s/stoker/driver/poll"
)

// reminderAfter is the longest silence, which also keeps CI jobs from being taken for hung.
const reminderAfter = 30 * time.Second

// plain writes a line for each event and each new note.
type plain struct {
	w        io.Writer
	lastLine time.Time
	lastNote string
}

func (p *plain) report(s *state, events []poll.Event) {
	for _, event := range events {
		p.println(eventLine(event))
	}
	if s.note != "" && s.note != p.lastNote {
		p.say(s.note)
	}
	p.lastNote = s.note
}

func (p *plain) tick(s *state) {
	if time.Since(p.lastLine) < reminderAfter {
		return
	}
	if pending := s.tracker.Pending(); len(pending) > 0 {
		p.say("still waiting for " + poll.Describe(pending, time.Now()))
	} else {
		p.say(fmt.Sprintf("still waiting after %s: %s", since(s.start), cmp.Or(s.note, s.status, "no news")))
	}
}

func (p *plain) close(*state) {}

func (p *plain) say(text string) { p.println(time.Now().UTC().Format(time.RFC3339) + " " + text) }

func (p *plain) println(line string) {
	p.lastLine = time.Now()
	_, _ = fmt.Fprintln(p.w, line)
}
