package main

import (
	"context"
	"crypto/rand"
	"log/slog"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/graph"
	"github.com/dogear/dogear/internal/collect/groupcommit"
	"github.com/dogear/dogear/internal/engagement/dailyid"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/ingest"
	"github.com/dogear/dogear/internal/engagement/postgres"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/engagement/saved"
	"github.com/dogear/dogear/internal/engagement/trackedlink"
	"github.com/dogear/dogear/internal/secret"
	"github.com/dogear/dogear/internal/workspace/site"
	"github.com/dogear/dogear/jobs"
	"github.com/dogear/dogear/server"
)

func engagementStore(in *installation) modeStore { return in.store }

func (n *node) wireEngagement(ctx context.Context) (part, error) {
	// Beacons have their own connections, so that slow reports cannot starve them.
	writes, err := n.openPool(ctx, n.url, groupcommit.Writers, db.PrepareForBeacons)
	if err != nil {
		return part{}, err
	}
	beacons := postgres.New(writes, n.key, time.Now)
	collector := ingest.NewCollector(ingest.Config{
		Sites: n.directory, Store: beacons.Intake(), Salts: &dailyid.Salts{Load: beacons.DailySalt},
		Geo: n.geo, Metrics: n.metrics, Logger: slog.Default(), Now: time.Now,
	})
	n.onClose(collector.Close)
	links, err := n.openLinks(ctx)
	if err != nil {
		return part{}, err
	}
	n.metrics.Gauge("dogear_rollup_age_seconds", "How long the oldest event that reports do not yet show has waited.",
		func(ctx context.Context) (float64, error) {
			age, err := n.store.RollupAge(ctx)
			return age.Seconds(), err
		})
	p := part{
		routes: func(s *server.Server) {
			s.MountCollector(collector, n.limiter)
			s.MountScripts("t.js", "t.d.ts")
		},
		api: func(r *graph.Resolver) {
			r.Reports, r.RollupAge = n.reports(), n.store.RollupAge
			r.Links, r.TrackedLinks = links, trackedlink.NewRegistry(n.pool, time.Now)
			r.SavedSegments, r.SavedFunnels, r.Intake = saved.NewSegments(n.pool), saved.NewFunnels(n.pool), n.store
			r.HasEvents, r.HasReaders, r.RecentBots = n.store.HasEvents, n.store.HasReaders, n.store.RecentBots
		},
		jobs: jobs.Services{
			RollUp:            func(ctx context.Context) error { return n.store.RollUpFor(ctx, jobs.RollupInterval) },
			Expire:            jobs.Task(n.store.Expire).Then(n.store.ExpireDailySessions),
			DestroyOldSalts:   n.store.DestroyOldSalts,
			PurgeDeletedSites: n.store.PurgeDeletedSites,
		},
		rollUp:      n.store.RollUp,
		siteChanged: func(ctx context.Context, s *site.Site) error { return n.store.FollowSettings(ctx, s.ID) },
	}
	if !n.collectsIntoKafka() {
		p.ready = collector.Ready
	}
	return p, nil
}

// newReports reads from the mirror where there is one, and it is fit to answer.
func (n *node) newReports() *report.Service {
	read := report.From(n.store)
	if n.pair != nil {
		read = n.pair.Read
	}
	reports := report.NewService(read, time.Now)
	reports.MaxBytes = int64(n.Settings.ReportMemory) << 20
	return reports
}

func (n *node) openLinks(ctx context.Context) (*ingest.Links, error) {
	author, _, err := secret.Keep(ctx, n.pool, "link_author", []byte(event.LinkAuthorPrefix+rand.Text()))
	if err != nil {
		return nil, err
	}
	links := &ingest.Links{Store: n.store, Author: string(author), Now: time.Now}
	return links, n.store.RebuildWhereLinksAreVisits(ctx, links.Author)
}
