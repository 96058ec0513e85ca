// Package db owns the way to Postgres: the pool, transactions, locks, and the
// code that sqlc generates from queries/ (the *.gen.go files).
//
// Other programs may rely on the names that the first release exported. Later ones are not offered to them.
package db

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Open returns a pool of at most size connections. It does not connect.
func Open(ctx context.Context, url string, size int32, options ...Option) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// pgx's message may quote the password.
		return nil, errors.New("not a Postgres URL such as postgres://user:password@host:5432/dogear (percent-encode special characters in the password)")
	}
	config.MaxConns = size
	config.MaxConnIdleTime = 5 * time.Minute
	// Without it, an idle connection to a server that vanished holds its next user until TCP gives up.
	config.PingTimeout = 2 * time.Second
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 5 * time.Second
	}
	// Unnamed statements pass through PgBouncer in transaction mode, and are planned
	// for their arguments, which is what lets TimescaleDB skip chunks. The URL cannot
	// choose another mode: those that describe no statement would send a day as a number.
	config.ConnConfig.DefaultQueryExecMode, config.ConnConfig.DescriptionCacheCapacity = pgx.QueryExecModeCacheDescribe, 512
	if config.ConnConfig.RuntimeParams["application_name"] == "" {
		config.ConnConfig.RuntimeParams["application_name"] = "dogear"
	}
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		registerArrays(conn.TypeMap())
		for _, option := range options {
			if err := option(ctx, conn); err != nil {
				return err
			}
		}
		return nil
	}
	// A connection stays read-only after its database is writable again, and stays with a demoted
	// server after a failover. So one refused write ends them all. Closing that one within its
	// transaction makes a pooler drop the connection behind it too.
	var pool *pgxpool.Pool
	staysOpen := config.ConnConfig.OnPgError
	config.ConnConfig.OnPgError = func(conn *pgconn.PgConn, refusal *pgconn.PgError) bool {
		if IsReadOnly(refusal) {
			pool.Reset()
			return false
		}
		return staysOpen(conn, refusal)
	}
	pool, err = pgxpool.NewWithConfig(ctx, config)
	return pool, err
}

// Option sets up each new connection of a pool.
type Option func(context.Context, *pgx.Conn) error

// PrepareForBeacons has Postgres keep the plans of a write of events, which for a small group
// cost more to make than to run. Behind a pooler it does nothing, since the next transaction may
// get another session. A pooler shows by the process id that it makes up.
func PrepareForBeacons(ctx context.Context, conn *pgx.Conn) error {
	var backend uint32
	if err := conn.QueryRow(ctx, `SELECT pg_backend_pid()`).Scan(&backend); err != nil || backend != conn.PgConn().PID() {
		return err
	}
	// A kept plan must not count on a table that is small today staying so.
	_, err := conn.Exec(ctx, `SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off`)
	for _, query := range append([]string{beginWrite, lockShareDurably, suppressionMatch, eventInsert, commit}, localSettings...) {
		if err == nil {
			_, err = conn.Prepare(ctx, query, query)
		}
	}
	return err
}
