// Package console is what all commands share: streams, global flags, exit codes and output formats.
package console

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/driver/openstack/session"
)

// Env is the surroundings of one run. Results go to Stdout, and all else to Stderr.
type Env struct {
	Stdin  io.Reader
	Stdout io.Writer
	Stderr io.Writer

	cloud   string
	debug   bool
	session *session.Session
}

const envKey = "env"

// From returns the Env of a running command.
func From(cmd *cli.Command) *Env {
	env, _ := cmd.Root().Metadata[envKey].(*Env)
	return env
}

// Logger writes to Stderr under --debug, and nowhere otherwise.
func (e *Env) Logger() *slog.Logger {
	if !e.debug {
		return slog.New(slog.DiscardHandler)
	}
	return slog.New(slog.NewTextHandler(e.Stderr, &slog.HandlerOptions{Level: slog.LevelDebug}))
}

// Session signs in to the chosen cloud, the first time that it is called.
func (e *Env) Session(ctx context.Context) (*session.Session, error) {
	var err error
	if e.session == nil {
		e.session, err = session.Open(ctx, session.Options{Cloud: e.cloud, Logger: e.Logger()})
	}
	return e.session, err
}

// Printf writes a result to Stdout, without control characters.
func (e *Env) Printf(format string, args ...any) {
	fmt.Fprint(e.Stdout, Clean(fmt.Sprintf(format, args...)))
}

// Warn writes each warning to Stderr.
func (e *Env) Warn(warnings ...string) {
	for _, warning := range warnings {
		fmt.Fprintf(e.Stderr, "stoker: warning: %s\n", Clean(warning))
	}
}

// Error writes err to Stderr, for a command that goes on after it.
// Each line is a problem of its own, unless it is indented and so belongs to the line before.
func (e *Env) Error(err error) {
	for line := range strings.Lines(Clean(strings.TrimSpace(err.Error())) + "\n") {
		if !strings.HasPrefix(line, " ") && line != "\n" {
			line = "stoker: " + line
		}
		fmt.Fprint(e.Stderr, line)
	}
}
