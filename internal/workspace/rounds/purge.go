package rounds

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dogear/dogear/db"
)

// Purge removes one mode's data of deleted sites.
type Purge struct {
	Pool *pgxpool.Pool
	// FindEvent returns the time of one of a site's raw events, or an error that db.IsMissing. since is the
	// start of the day that was last deleted, from which a search in order of time can go on.
	FindEvent func(q *db.Queries, ctx context.Context, siteID int32, since time.Time) (time.Time, error)
	// DeleteEvents deletes the raw events from start to end.
	DeleteEvents func(q *db.Queries, ctx context.Context, siteID int32, start, end time.Time) error
	// DeleteRest is for the tables that the query SitePurge leaves. It may be nil.
	DeleteRest func(q *db.Queries, ctx context.Context, siteID int32) error
	// OnlyEvents leaves all else, for a site that goes on.
	OnlyEvents bool
}

// Sites deletes a UTC day of a site's events in each pass, which is one chunk of a hypertable, and then all else.
func (p Purge) Sites(ctx context.Context, siteIDs ...int32) error {
	reached := map[int32]time.Time{}
	return Finish(ctx, siteIDs, func(ctx context.Context, siteID int32, ifLocked db.IfLocked) (more bool, err error) {
		err = Locked(ctx, p.Pool, siteID, ifLocked, func(tx *db.Tx) error {
			at, err := p.FindEvent(tx.Queries, ctx, siteID, reached[siteID])
			if db.IsMissing(err) {
				return p.deleteRest(ctx, tx, siteID)
			} else if err != nil {
				return err
			}
			if err := tx.AllowLargeDeletes(ctx); err != nil {
				return err
			}
			const day = 24 * time.Hour
			more, reached[siteID] = true, at.Truncate(day)
			return p.DeleteEvents(tx.Queries, ctx, siteID, reached[siteID], reached[siteID].Add(day))
		})
		return more, err
	})
}

func (p Purge) deleteRest(ctx context.Context, tx *db.Tx, siteID int32) error {
	if p.OnlyEvents {
		return nil
	}
	if p.DeleteRest != nil {
		if err := p.DeleteRest(tx.Queries, ctx, siteID); err != nil {
			return err
		}
	}
	return tx.SitePurge(ctx, siteID)
}
