package postgres

import (
	"context"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/migrations"
)

// Parts returns the store behind the interfaces that name no engine.
func (s *Store) Parts() store.Parts {
	return store.Parts{Log: s, Querier: s, Holder: s, Upkeep: s, Replica: s}
}

// Counts returns each quarter hour from start to end that has events.
func (s *Store) Counts(ctx context.Context, start, end time.Time) (counts []store.QuarterHour, err error) {
	err = db.Read(ctx, s.pool, func(tx *db.Tx) error {
		rows, err := tx.EventCountByQuarterHour(ctx, start, end)
		counts = column(rows, func(row *db.EventCountByQuarterHourRow) store.QuarterHour { return store.QuarterHour(*row) })
		return err
	})
	return counts, err
}

// Digests implements store.EventLog.
func (s *Store) Digests(ctx context.Context, siteID int32, start, end time.Time) (digests []store.Digest, err error) {
	err = db.Read(ctx, s.pool, func(tx *db.Tx) error {
		rows, err := tx.EventDigestByQuarterHour(ctx, siteID, start, end)
		digests = column(rows, func(row *db.EventDigestByQuarterHourRow) store.Digest {
			return store.Digest{StartAt: row.StartAt.UTC(), Events: row.Events, Checksum: row.Checksum}
		})
		return err
	})
	return digests, err
}

// Keys returns the first of a site's keys that follow after and lie before end.
func (s *Store) Keys(ctx context.Context, siteID int32, after store.Key, end time.Time, most int) ([]store.Key, error) {
	rows, err := db.New(s.pool).EventKeyListAfter(ctx, db.EventKeyListAfterParams{
		SiteID: siteID, AfterTs: after.At, AfterID: after.ID, EndAt: end, MaxRows: int32(most),
	})
	return column(rows, func(row *db.EventKeyListAfterRow) store.Key {
		return store.Key{At: row.Ts, ID: row.ID, VisitorID: row.VisitorID, ImportID: orZero(row.ImportID)}
	}), err
}

// EventsAt returns the events that have these keys, which are in order.
func (s *Store) EventsAt(ctx context.Context, siteID int32, keys []store.Key) ([]event.Event, error) {
	rows, err := db.New(s.pool).EventListByIDs(ctx, db.EventListByIDsParams{
		SiteID: siteID, FirstAt: keys[0].At, LastAt: keys[len(keys)-1].At, Ids: column(keys, func(key *store.Key) [16]byte { return key.ID }),
	})
	return column(rows, eventFromRow), err
}

// Sites returns every site, the deleted ones first.
func (s *Store) Sites(ctx context.Context) ([]store.SiteCopy, error) {
	rows, err := db.New(s.pool).SiteListAsJSON(ctx)
	return column(rows, func(row *db.SiteListAsJSONRow) store.SiteCopy { return store.SiteCopy(*row) }), err
}

// ReplaceSites removes the rows of some sites, and adds others. It waits for the
// writes under way, so that none lands in a site that it leaves deleted.
func (s *Store) ReplaceSites(ctx context.Context, removed []int32, added []store.SiteCopy) error {
	return db.Write(ctx, s.pool, func(tx *db.Tx) error {
		err := tx.Lock(ctx, db.WritersLock)
		for i := 0; err == nil && i < len(removed); i++ {
			err = tx.SiteRemove(ctx, removed[i])
		}
		for i := 0; err == nil && i < len(added); i++ {
			err = tx.SitePut(ctx, added[i].Settings, added[i].CreatedAt, added[i].DeletedAt)
		}
		if err == nil {
			err = migrations.FollowRetention(ctx, tx.Pgx)
		}
		if err != nil {
			return err
		}
		return tx.SiteSkipUsedIDs(ctx)
	})
}

// Revision returns the revision of a site's settings that this store has, or 0 if it lacks the site.
func (s *Store) Revision(ctx context.Context, siteID int32) (int32, error) {
	row, err := db.New(s.pool).SiteGet(ctx, siteID)
	if db.IsMissing(err) {
		return 0, nil
	}
	return row.Revision, err
}
