package main

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dogear/dogear/db"
	appingest "github.com/dogear/dogear/internal/app/ingest"
	"github.com/dogear/dogear/internal/workspace/site"
	"github.com/dogear/dogear/server"
)

var errNoDatabase = errors.New("the database has not been reached since this node started")

// serveAfterOutage holds back a collector or loader that starts during an outage, when exiting
// would only make it restart in a loop. A fault in the settings is left for the start to meet.
func (n *node) serveAfterOutage(ctx context.Context, s *settings, listener net.Listener, config server.Config) error {
	probes, err := db.Open(ctx, s.DatabaseURL, 1)
	if err != nil {
		return badSetting("DOGEAR_DATABASE_URL", err)
	}
	defer probes.Close()
	if err := probeDatabase(ctx, probes); isOutage(err) {
		if err := n.awaitDatabase(ctx, probes, err, listener, config); err != nil {
			return err
		}
	}
	for {
		// A probe that passed is no promise. The database can go again, and a pooler
		// can still hand out connections from the time when it was read-only.
		err := n.serve(ctx, s, listener, config)
		if n.started || ctx.Err() != nil || !db.IsReadOnly(err) && !isOutage(probeDatabase(ctx, probes)) {
			return err
		}
		if err := n.awaitDatabase(ctx, probes, err, listener, config); err != nil {
			return err
		}
	}
}

// awaitDatabase returns once a probe has passed. Meanwhile the node is alive and not ready, and answers apps with 202.
func (n *node) awaitDatabase(ctx context.Context, probes *pgxpool.Pool, cause error, listener net.Listener, config server.Config) error {
	slog.WarnContext(ctx, "waiting for the database", "listening", listener.Addr().String(), "error", cause)

	config.Sites = site.NewDirectory(func(context.Context) ([]*site.Site, error) { return nil, errNoDatabase })
	waiting := server.New(config)
	collector := &appingest.Collector{Sites: config.Sites, Outcomes: n.apps.outcomes, Now: time.Now}
	waiting.MountAppCollector(collector, n.limiter)
	waiting.MountHealth(collector.Ready)
	waiting.Restrict(n.roles.has(roleCollector), false)

	// Serve closes its listener, so it gets a copy, and the port is never let go.
	file, err := listener.(*net.TCPListener).File()
	if err != nil {
		return err
	}
	copied, err := net.FileListener(file)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	outage, over := context.WithCancel(ctx)
	defer over()
	go func() {
		defer over()
		for down := true; down && outage.Err() == nil; down = isOutage(probeDatabase(outage, probes)) {
			time.Sleep(time.Second)
		}
	}()
	return errors.Join(waiting.Serve(outage, copied), ctx.Err())
}

// probeDatabase fails if the database cannot be reached, or is read-only. It leaves no connection open.
func probeDatabase(ctx context.Context, pool *pgxpool.Pool) error {
	defer pool.Reset()
	if err := pool.Ping(ctx); err != nil {
		return err
	}
	err := db.Write(ctx, pool, func(tx *db.Tx) error {
		_, err := tx.Pgx.Exec(ctx, `DELETE FROM secrets WHERE false`)
		return err
	})
	if db.IsUnmigrated(err) || db.IsDenied(err) {
		return nil
	}
	return err
}

// isOutage tells a server that cannot be reached, is starting or is read-only from one that refuses us.
func isOutage(err error) bool {
	refusal, answered := errors.AsType[*pgconn.PgError](err)
	if !answered {
		return err != nil
	}
	return !pgerrcode.IsInvalidAuthorizationSpecification(refusal.Code) && !pgerrcode.IsInvalidCatalogName(refusal.Code)
}
