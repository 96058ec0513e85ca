package main

import (
	"context"
	"log/slog"
	"time"

	"github.com/dogear/dogear/graph"
	"github.com/dogear/dogear/internal/collect/refusal"
	"github.com/dogear/dogear/internal/workspace/invitation"
	"github.com/dogear/dogear/internal/workspace/site"
	"github.com/dogear/dogear/jobs"
	"github.com/dogear/dogear/server"
)

// wireWorkspace is for what every mode's sites have: settings, accounts, and the record of refusals.
func (n *node) wireWorkspace(ctx context.Context) (part, error) {
	go n.flushRefusals(ctx)
	invitations := invitation.NewService(n.users, n.publicURL, n.mail, slog.Default())
	return part{
		routes: func(s *server.Server) {
			if s.MountResets(invitations); n.provider != nil {
				s.MountSignOn(n.provider)
			}
		},
		api: func(r *graph.Resolver) {
			r.Sites, r.Accounts, r.PublicURL, r.Edition = n.sites, n.users, n.publicURL, n.schema.Edition
			r.Invitations = invitations
			r.Refusals = func(ctx context.Context, s *site.Site) ([]*refusal.Refusal, error) {
				return refusal.List(ctx, n.pool, s, time.Now())
			}
		},
		jobs: jobs.Services{ExpireSignIns: n.users.Expire},
		siteChanged: func(ctx context.Context, changed *site.Site) error {
			if s, err := n.sites.Get(ctx, changed.Slug); err == nil { // it may have been deleted
				n.warnOfSharedOrigin(ctx, s)
			}
			return nil
		},
	}, nil
}

// flushRefusals is not a job, since what it writes is in this node's memory.
func (n *node) flushRefusals(ctx context.Context) {
	for ticks := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		// The collectors already complain when the database is down.
		if err := n.server.Refusals().Flush(ctx, n.pool); err != nil {
			slog.DebugContext(ctx, "refusals were not recorded", "error", err)
		}
	}
}
