package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/migrations"
)

// Expire freezes the days that have passed the horizon, and then removes all that has passed retention.
// While a backup is being taken, or a site cannot be frozen, it removes nothing.
func (s *Store) Expire(ctx context.Context) error {
	// Read first: a period that is shortened meanwhile has days that are not frozen yet.
	retention, err := migrations.RetentionOf(ctx, s.pool)
	cutoff := retention.Cutoff(s.now())
	if err == nil {
		err = s.Freeze(ctx)
	}
	if err == nil {
		err = db.Write(ctx, s.pool, func(tx *db.Tx) error {
			if free, err := tx.TryLock(ctx, db.ClickHouseExpiryLock); err != nil || !free {
				return err
			}
			return s.changing(ctx, func() error { return s.removeBefore(ctx, cutoff) })
		})
	}
	if err != nil {
		return fmt.Errorf("expire old events in ClickHouse: %w", err)
	}
	return nil
}

// Freeze gives Postgres the days that have passed the horizon, of each site whose home is here.
func (s *Store) Freeze(ctx context.Context) error {
	if err := s.RollUp(ctx); err != nil {
		return err
	}
	places, err := store.ReadPlaces(ctx, db.New(s.pool))
	for siteID, place := range places {
		if place.Home == store.ClickHouse {
			err = errors.Join(err, s.history.FreezeFrom(ctx, siteID, s.retainedOf))
		}
	}
	return err
}

// removeBefore keeps the UTC day of cutoff whole. No site's horizon is an earlier date.
func (s *Store) removeBefore(ctx context.Context, cutoff time.Time) error {
	q, firstKept := s.query(), calendar.DayOf(cutoff, time.UTC)
	old := map[[2]string]bool{}
	err := q.everywhere(ctx, "SELECT DISTINCT table, partition_id FROM system.parts WHERE "+and(
		"active", "database = "+q.String(s.database), "table IN "+q.Strings([]string{eventsTable.name, rowsTable.name}),
		"toInt64OrNull(partition_id) < "+q.Int(int64(firstKept)),
	), func(r *wire.Reader) { old[[2]string{r.Text(), r.Text()}] = true })
	for partition := range old {
		if err == nil {
			err = q.alter(ctx, partition[0], "DROP PARTITION ID "+q.String(partition[1]))
		}
	}
	if err == nil {
		err = q.delete(ctx, &daysTable, "date < "+q.Day(firstKept))
	}
	if err != nil {
		return err
	}
	return q.delete(ctx, &factsTable, "ms < "+q.Int(firstKept.Start(time.UTC).UnixMilli()))
}
