// Package standin plays the nodes that Nova's fake driver never boots. With the values in a
// server's own user data it fetches the keys and answers the wait condition.
package standin

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"os"
	"time"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
)

type standIn struct {
	cloud      *lab.Cloud
	nodeImages map[string]string
	seen       map[string]bool
	polled     time.Time
}

// Run plays each new server until the context ends.
func Run(ctx context.Context) error {
	for _, dir := range []string{"rules", "played"} {
		if err := os.MkdirAll(lab.Path("standin", dir), 0o700); err != nil {
			return err
		}
	}
	cloud, err := lab.Connect(ctx, lab.Admin)
	if err != nil {
		return err
	}
	s := standIn{cloud: cloud, seen: map[string]bool{}}
	if s.nodeImages, err = cloud.NodeImages(ctx); err != nil {
		return err
	}
	for sleep(ctx, time.Second) == nil {
		if err := s.poll(ctx); err != nil {
			slog.Error("cannot list servers", "error", err)
		}
	}
	return nil
}

// poll asks only for servers that changed, since showing a server costs Nova a call to Neutron.
func (s *standIn) poll(ctx context.Context) error {
	began, query := time.Now(), "status=ACTIVE"
	if !s.polled.IsZero() {
		// Nova stamps a change, in whole seconds, a moment before it commits it.
		query += "&changes-since=" + url.QueryEscape(s.polled.Add(-2*time.Second).UTC().Format(time.RFC3339))
	}
	servers, err := s.cloud.Servers(ctx, query)
	if err != nil {
		return err
	}
	s.polled = began
	for _, server := range servers {
		if _, boots := s.nodeImages[server.ImageID()]; !boots && !s.seen[server.ID] {
			s.seen[server.ID] = true
			go playOnce(ctx, server)
		}
	}
	return nil
}

// playOnce leaves a mark on disk, because a node runs its user data only at its first boot.
func playOnce(ctx context.Context, server lab.Server) {
	mark := lab.Path("standin", "played", server.ID)
	values, err := ReadValues(server.UserData)
	if _, missing := os.Stat(mark); missing == nil || errors.Is(err, ErrNoValues) {
		return
	}
	log := slog.With("server", server.Name)
	if err != nil {
		log.Error("cannot read the user data", "error", err)
		return
	}
	result, err := play(ctx, values)
	if ctx.Err() != nil {
		return
	}
	if err = errors.Join(err, os.WriteFile(mark, []byte(result.Reason+"\n"), 0o600)); err != nil {
		log.Error("cannot signal", "error", err)
		return
	}
	log.Info("played", "status", result.Status, "reason", result.Reason)
}
