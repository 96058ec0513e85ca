package clickhouse

import (
	"context"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/store"
)

// claim refuses a database that is another installation's, or is not the one that this installation has filled.
func (s *Store) claim(ctx context.Context) error {
	// Read first: whoever fills it claims the database before.
	filled, err := db.New(s.pool).ClickHouseSiteList(ctx)
	if err != nil {
		return err
	}
	var owners []string
	err = s.query().whole(ctx, "SELECT DISTINCT fingerprint FROM $installation", func(r *wire.Reader) { owners = append(owners, r.Text()) })
	own := hex.EncodeToString(s.key.Fingerprint())
	switch {
	case err != nil:
		return err
	case slices.Equal(owners, []string{own}):
		return s.refuseStrays(ctx)
	case len(owners) > 0:
		return fmt.Errorf("the database %s belongs to another installation of Dogear: name a new one", s.database)
	case len(filled) > 0:
		return fmt.Errorf("the database %s is new, and this installation has events in another: name that one, or restore a backup", s.database)
	}
	var row wire.Rows
	row.Uint(4, 0)
	row.Uint(8, 0)
	row.String(own)
	return s.insert(ctx, &installationTable, row)
}

// refuseStrays fails if there are events of a site that Postgres does not know to be here. Erasures have passed those by.
func (s *Store) refuseStrays(ctx context.Context) error {
	// Twice, since a site may have come between reading the places and the events.
	for suspect := int32(0); ; {
		places, err := store.ReadPlaces(ctx, db.New(s.pool))
		if err != nil {
			return err
		}
		maps.DeleteFunc(places, func(_ int32, place store.Place) bool { return !place.Has(store.ClickHouse) })
		q, stray := s.query(), int32(0)
		err = q.whole(ctx, "SELECT DISTINCT site FROM $events WHERE site NOT IN "+wire.Numbers(&q.Args, "Int32", slices.Collect(maps.Keys(places))),
			func(r *wire.Reader) { stray = max(stray, int32(r.Uint(4))) })
		if err != nil || stray == 0 {
			return err
		} else if stray == suspect {
			return fmt.Errorf("the database %s has events that this installation no longer follows, as after a restore without it: drop that database", s.database)
		}
		suspect = stray
	}
}

// HasAnyEvents reports whether the database has any, of whichever installation.
func (s *Server) HasAnyEvents(ctx context.Context) (bool, error) {
	found, err := s.query().exists(ctx, eventsTable.name, "true")
	if wire.Is(err, "UNKNOWN_DATABASE", "UNKNOWN_TABLE") {
		return false, nil
	}
	return found, err
}

// Clear empties the database, whoever's it was, so that the installation in pool can open it.
func (s *Server) Clear(ctx context.Context, pool *pgxpool.Pool) error {
	return db.Write(ctx, pool, func(tx *db.Tx) error {
		if err := tx.Lock(ctx, db.FoldPlanLock); err != nil {
			return err
		}
		existing, err := s.existingColumns(ctx)
		for _, t := range allTables {
			if err == nil && existing[[2]string{t.name, "epoch"}] {
				err = s.client.Exec(ctx, "TRUNCATE TABLE "+s.local(t.name)+s.onCluster()+" SYNC", &wire.Args{})
			}
		}
		if err != nil {
			return fmt.Errorf("empty the database %s: %w", s.database, err)
		}
		return tx.ClickHouseSiteDelete(ctx, 0)
	})
}
