package progress

import (
	"fmt"
	"io"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/stoker-k8s/stoker/driver/poll"
)

const (
	eraseBelow  = "\r\x1b[J"
	mostPending = 12
)

// live redraws a summary and the pending resources in place. Failures stay above it.
//
// The cursor rests on the view's first line, so a redraw need not know how tall the last one was,
// and never erases what something else has printed.
type live struct {
	w    io.Writer
	size func() (width, height int)
}

func (l *live) report(s *state, events []poll.Event) {
	var kept strings.Builder
	for _, event := range events {
		if event.Resource != "" && strings.HasSuffix(event.Status, "_FAILED") {
			width, _ := l.size()
			kept.WriteString(text.Snip(eventLine(event), width-1, "...") + "\n")
		}
	}
	l.draw(s, kept.String())
}

func (l *live) tick(s *state) { l.draw(s, "") }

func (l *live) close(s *state) { _, _ = fmt.Fprintln(l.w, eraseBelow+summary(s, 0)) }

func (l *live) draw(s *state, kept string) {
	width, height := l.size()
	pending := s.tracker.Pending()
	lines := []string{summary(s, len(pending))}
	if s.note != "" {
		lines = append(lines, "  "+s.note)
	}
	shown := pending[:min(len(pending), mostPending, max(0, height-len(lines)-2))]
	for _, p := range shown {
		action, _, _ := strings.Cut(p.Status, "_")
		lines = append(lines, fmt.Sprintf("  %7s  %-6s  %s", since(p.Since), strings.ToLower(action), oneLine(p.Resource)))
	}
	if len(shown) < len(pending) {
		lines = append(lines, fmt.Sprintf("  and %d more", len(pending)-len(shown)))
	}
	for i, line := range lines {
		// A line that wraps would throw off the count below.
		lines[i] = text.Snip(line, width-1, "...")
	}
	_, _ = fmt.Fprintf(l.w, "%s%s%s\n\x1b[%dA", eraseBelow, kept, strings.Join(lines, "\n"), len(lines))
}

func summary(s *state, pending int) string {
	line := fmt.Sprintf("%s  %d done", s.status, s.tracker.Completed())
	if pending > 0 {
		line += fmt.Sprintf(", %d pending", pending)
	}
	return strings.TrimSpace(fmt.Sprintf("%s  %s", line, since(s.start)))
}
