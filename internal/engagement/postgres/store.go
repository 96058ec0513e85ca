// Package postgres owns the engagement data in one Postgres database: it writes raw
// events, keeps the rollups, and reads reports from them. The primary and the
// mirror are each a Store.
package postgres

import (
	"context"
	"runtime"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/fair"
	"github.com/dogear/dogear/internal/secret"
)

// Store is one database. It is safe for concurrent use, by any number of nodes.
type Store struct {
	pool       *pgxpool.Pool
	key        secret.SuppressionKey
	now        func() time.Time
	scans      *fair.Turns[int32]
	claimSizes claimSizes
	// elsewhere is nil unless Append follows each site's place.
	elsewhere Elsewhere
}

// New returns the store in a migrated database. now decides where the horizon lies.
func New(pool *pgxpool.Pool, key secret.SuppressionKey, now func() time.Time) *Store {
	cores := max(2, runtime.GOMAXPROCS(0))
	return &Store{pool: pool, key: key, now: now, scans: &fair.Turns[int32]{Total: cores + 1, PerKey: cores}}
}

// scan is db.Read for a report that holds memory for each row that it reads. More of them at once than
// there are cores would finish no sooner, so the rest wait their turn. One more is left for another site.
func (s *Store) scan(ctx context.Context, siteID int32, fn func(*db.Tx) error) error {
	release, err := s.scans.Take(ctx, siteID)
	if err != nil {
		return err
	}
	defer release()
	return db.Read(ctx, s.pool, fn)
}

// The kinds of row in content_scopes.
const (
	pageScope = "page"
	typeScope = "type"
	siteScope = "site"
)

// noScope is an id that no scope has, so that queries for it find nothing.
const noScope = 0

// scopeID returns the id of a scope, or noScope if it has never had an event.
func scopeID(ctx context.Context, tx *db.Tx, siteID int32, kind, name string) (int32, error) {
	scope, err := tx.ScopeGet(ctx, siteID, kind, name)
	if db.IsMissing(err) {
		return noScope, nil
	}
	return scope.ID, err
}

// column returns one value of each row, for a query that takes an array a column.
func column[Row, Value any](rows []Row, value func(*Row) Value) []Value {
	values := make([]Value, len(rows))
	for i := range rows {
		values[i] = value(&rows[i])
	}
	return values
}
