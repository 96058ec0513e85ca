package main

import (
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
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
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/engagement/trackedlink"
	"github.com/dogear/dogear/internal/secret"
	"github.com/dogear/dogear/internal/workspace/rounds"
	"github.com/dogear/dogear/internal/workspace/site"
	"github.com/dogear/dogear/jobs"
	"github.com/dogear/dogear/server"
)

func engagementStore(in *installation) modeStore { return in.events }

func (n *node) wireEngagement(ctx context.Context) (part, error) {
	// Beacons have their own connections, so that slow reports cannot starve them.
	writes, err := n.openPool(ctx, n.url, groupcommit.Writers, db.PrepareForBeacons)
	if err != nil {
		return part{}, err
	}
	beacons := postgres.New(writes, n.key, time.Now)
	appender := beacons.Intake()
	if n.stores != nil {
		appender = n.stores.ForBeacons(beacons)
		n.helpFolding(ctx)
	}
	collector := ingest.NewCollector(ingest.Config{
		Sites: n.directory, Store: appender, FewWrites: n.stores != nil, Salts: &dailyid.Salts{Load: beacons.DailySalt},
		Geo: n.geo, Metrics: n.metrics, Logger: slog.Default(), Now: time.Now,
	})
	n.onClose(collector.Close)
	links, err := n.openLinks(ctx)
	if err != nil {
		return part{}, err
	}
	n.metrics.Gauge("dogear_rollup_age_seconds", "How long the oldest event that reports do not yet show has waited.",
		func(ctx context.Context) (float64, error) {
			age, err := n.events.RollupAge(ctx)
			return age.Seconds(), err
		})
	p := part{
		routes: func(s *server.Server) {
			s.MountCollector(collector, n.limiter)
			s.MountScripts("t.js", "t.d.ts")
		},
		api: func(r *graph.Resolver) {
			r.Reports, r.RollupAge, r.Stores = n.reports(), n.store.RollupAge, n.stores
			r.Links, r.TrackedLinks = links, trackedlink.NewRegistry(n.pool, time.Now)
			r.SavedSegments, r.SavedFunnels, r.Intake = saved.NewSegments(n.pool), saved.NewFunnels(n.pool), intake{n.store, n.events}
			r.HasEvents, r.HasReaders, r.RecentBots = n.events.HasEvents, n.events.HasReaders, n.events.RecentBots
		},
		jobs: jobs.Services{
			RollUp:            func(ctx context.Context) error { return n.events.RollUpFor(ctx, jobs.RollupInterval) },
			Expire:            jobs.Task(n.events.Expire).Then(n.store.ExpireDailySessions),
			DestroyOldSalts:   n.store.DestroyOldSalts,
			PurgeDeletedSites: n.events.PurgeDeletedSites,
		},
		rollUp:      n.events.RollUp,
		siteChanged: func(ctx context.Context, s *site.Site) error { return n.events.FollowSettings(ctx, s.ID) },
	}
	if !n.collectsIntoKafka() {
		p.ready = collector.Ready
	}
	return p, nil
}

// newReports reads from the mirror where there is one, and it is fit to answer, and otherwise from each site's home.
func (n *node) newReports() *report.Service {
	read := report.From(n.store)
	if n.pair != nil {
		read = n.pair.Read
	} else if n.stores != nil {
		read = n.stores.Read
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
	links := &ingest.Links{Store: n.events, Author: string(author), Now: time.Now}
	return links, n.store.RebuildWhereLinksAreVisits(ctx, links.Author)
}

// intake has a site's names from Postgres, and its bots from wherever its events are.
type intake struct {
	*postgres.Store
	events store.Status
}

func (i intake) TakenForBots(ctx context.Context, s *site.Site) (*report.TakenForBots, error) {
	return i.events.TakenForBots(ctx, s)
}

// helpFolding has every worker take ClickHouse's steps. The job that plans them runs on one node at a time.
func (n *node) helpFolding(ctx context.Context) {
	if !n.roles.has(roleWorker) {
		return
	}
	ctx, stop := context.WithCancel(ctx)
	var helping sync.WaitGroup
	helping.Go(func() {
		for ctx.Err() == nil {
			// The job meets the same errors, and reports them.
			_ = n.clickHouse.Help(ctx, time.Minute)
			select {
			case <-ctx.Done():
			case <-time.After(rounds.PassTime):
			}
		}
	})
	n.onClose(func() {
		stop()
		helping.Wait()
	})
}
