package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/graph"
	"github.com/dogear/dogear/internal/engagement/clickhouse"
	"github.com/dogear/dogear/internal/engagement/history"
	"github.com/dogear/dogear/internal/engagement/mirror"
	"github.com/dogear/dogear/internal/engagement/placement"
	"github.com/dogear/dogear/internal/engagement/postgres"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/ops/embedded"
	"github.com/dogear/dogear/internal/secret"
	"github.com/dogear/dogear/internal/workspace/erasure"
	"github.com/dogear/dogear/internal/workspace/site"
	"github.com/dogear/dogear/jobs"
	"github.com/dogear/dogear/migrations"
)

// poolSize is the connections for the API, jobs and commands. Requests never take
// more than their part, so that jobs always find theirs. Collectors have their own.
const poolSize = graph.Connections + erasure.Connections + history.Connections + jobs.Connections

// installation is the primary database, open and migrated, as every command needs it.
type installation struct {
	*settings
	url    string
	pool   *pgxpool.Pool
	schema migrations.Result
	key    secret.SuppressionKey
	sites  *site.Registry
	// store has every site's history, and events has their events, which may be there too.
	store  *postgres.Store
	events store.Events
	// These are nil without ClickHouse.
	stores           *placement.Stores
	clickHouse       *clickhouse.Store
	clickHouseServer *clickhouse.Server
	erasures         *erasure.Service
	// pair is nil without a mirror.
	pair    *mirror.Pair
	closers []func() error
}

// with opens the installation, runs fn, and closes all that was opened, last first.
func (s *settings) with(ctx context.Context, fn func(*installation) error) error {
	return s.connected(ctx, func(in *installation) error {
		if err := in.prepare(ctx); err != nil {
			return err
		}
		return fn(in)
	})
}

// connected is with for a command that takes the database as it finds it: only the pool and clickHouseServer are set.
func (s *settings) connected(ctx context.Context, fn func(*installation) error) (err error) {
	in := &installation{settings: s, url: s.DatabaseURL}
	defer func() {
		for _, closer := range slices.Backward(in.closers) {
			err = errors.Join(err, closer())
		}
	}()
	if err := in.connect(ctx); err != nil {
		return err
	}
	return fn(in)
}

func (in *installation) connect(ctx context.Context) (err error) {
	if err := in.connectClickHouse(ctx); err != nil {
		return err
	}
	if in.url == "" {
		cluster, err := embedded.Open(ctx, embedded.Options{DataDir: in.DataDir})
		if err != nil {
			return err
		}
		in.url, in.closers = cluster.URL(), append(in.closers, cluster.Close)
	}
	if in.pool, err = in.openPool(ctx, in.url, poolSize); err != nil {
		return badSetting("DOGEAR_DATABASE_URL", err)
	}
	if err := in.pool.Ping(ctx); err != nil {
		return badSetting("DOGEAR_DATABASE_URL", fmt.Errorf("cannot connect: %w", err))
	}
	return nil
}

func (in *installation) prepare(ctx context.Context) (err error) {
	if in.schema, err = migrations.Up(ctx, in.pool, slog.Default()); err != nil {
		return err
	}
	if in.key, err = secret.LoadSuppressionKey(ctx, in.pool); err != nil {
		return err
	}
	in.sites, in.store = site.NewRegistry(in.pool), postgres.New(in.pool, in.key, time.Now)
	if err := in.openEvents(ctx); err != nil {
		return err
	}
	return in.openErasures(ctx)
}

// openErasures makes the service, and names every store that it must reach.
func (in *installation) openErasures(ctx context.Context) error {
	enqueue, err := jobs.EnqueueErasure()
	if err != nil {
		return err
	}
	in.erasures = erasure.NewService(in.pool, in.key, enqueue)
	for _, m := range modes {
		if m.store != nil {
			in.erasures.Hold(m.name, m.store(in))
		}
	}
	if in.MirrorURL == "" {
		return nil
	}
	in.pair, err = mirror.Open(ctx, mirror.Config{
		URL: in.MirrorURL, Primary: in.pool, Key: in.key, Erasures: in.erasures, Logger: slog.Default(), Now: time.Now,
	})
	if err != nil {
		return badSetting("DOGEAR_MIRROR_URL", err)
	}
	in.closers = append(in.closers, in.pair.Close)
	return nil
}

func (in *installation) openPool(ctx context.Context, url string, size int32, options ...db.Option) (*pgxpool.Pool, error) {
	pool, err := db.Open(ctx, url, size, options...)
	if err == nil {
		in.onClose(pool.Close)
	}
	return pool, err
}

func (in *installation) onClose(fn func()) {
	in.closers = append(in.closers, func() error {
		fn()
		return nil
	})
}

// engagementSite returns the site that a command's --site names.
func (in *installation) engagementSite(ctx context.Context, slug, command string) (*site.Site, error) {
	s, err := in.sites.Get(ctx, slug)
	if err != nil {
		return nil, fmt.Errorf("--site: %w", err)
	}
	return s, s.Require(site.Engagement, command)
}

// engagementSites is engagementSite, or with no slug all of them.
func (in *installation) engagementSites(ctx context.Context, slug, command string) ([]*site.Site, error) {
	if slug != "" {
		s, err := in.engagementSite(ctx, slug, command)
		return []*site.Site{s}, err
	}
	all, err := in.sites.List(ctx)
	return slices.DeleteFunc(all, func(s *site.Site) bool { return s.Mode != site.Engagement }), err
}
