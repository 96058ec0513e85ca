package history

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Service runs, lists and undoes imports. It is safe for concurrent use, by any number of nodes.
//
// Whoever works on a site's imports holds its ImportLock, on one connection, and works on another. So an import
// that is Running or Undoing while nobody holds the lock was interrupted.
type Service struct {
	Pool  *pgxpool.Pool
	Store store.Events
	Now   func() time.Time
	// Enqueue has a worker call Work, once tx commits. Only uploads need it.
	Enqueue func(ctx context.Context, tx pgx.Tx, id int64) error

	// storing lets one piece of an upload at a time take a connection.
	storing sync.Mutex
}

// List returns a site's imports, the latest first.
func (sv *Service) List(ctx context.Context, s *site.Site) ([]*Import, error) {
	rows, err := db.New(sv.Pool).ImportList(ctx, s.ID)
	imports := make([]*Import, len(rows))
	for i := 0; err == nil && i < len(rows); i++ {
		imports[i], err = importOf(rows[i])
	}
	if err != nil {
		return nil, fmt.Errorf("list imports: %w", err)
	}
	return imports, nil
}

// Undo takes out all that an import stored, and its record. For an upload that is waiting or has failed, that is only the record.
// It returns the days on which imported events can no longer be told from the site's own, and so stay in the figures.
func (sv *Service) Undo(ctx context.Context, s *site.Site, id int64) (kept []calendar.Day, err error) {
	err = sv.locked(ctx, s.ID, db.SkipIfLocked, func() error {
		queries := db.New(sv.Pool)
		row, err := queries.ImportGet(ctx, id)
		if db.IsMissing(err) || (err == nil && row.SiteID != s.ID) {
			return fault.NotFound("site %s has no import %d", s.Slug, id)
		} else if err != nil {
			return err
		}
		if err := queries.ImportSetState(ctx, string(Undoing), id); err != nil {
			return err
		}
		kept, err = sv.removeAllItCan(ctx, s, row)
		return err
	})
	if errors.Is(err, db.ErrLocked) {
		return nil, fault.Conflict("an import of this site is under way: try again when it has ended")
	}
	return kept, err
}

// maxWait is how long an upload waits for a worker. Its file may name visitors, so it must not stay.
const maxWait = 6 * time.Hour

// Tidy takes out what interrupted imports have left, and finishes undoing.
func (sv *Service) Tidy(ctx context.Context) error {
	rows, err := db.New(sv.Pool).ImportListUnsettled(ctx, sv.Now().Add(-maxWait))
	for _, row := range rows {
		failure := sv.locked(ctx, row.SiteID, db.SkipIfLocked, func() error { return sv.tidySite(ctx, row.SiteID) })
		if !errors.Is(failure, db.ErrLocked) {
			err = errors.Join(err, failure)
		}
	}
	return err
}

// tidySite needs the site's lock.
func (sv *Service) tidySite(ctx context.Context, siteID int32) error {
	rows, err := db.New(sv.Pool).ImportListUnsettled(ctx, sv.Now().Add(-maxWait))
	for i := 0; err == nil && i < len(rows); i++ {
		switch row := rows[i]; {
		case row.SiteID != siteID:
		case State(row.State) == Undoing:
			err = sv.remove(ctx, row)
		case State(row.State) == Uploading:
			err = sv.fail(ctx, row, "the upload was not finished", Summary{})
		case State(row.State) == Waiting:
			err = sv.fail(ctx, row, "no worker took it in time: check that a node has the worker role", Summary{})
		default:
			err = sv.fail(ctx, row, interrupted, Summary{})
		}
	}
	return err
}

const interrupted = "it was interrupted, and left nothing: import the file again"

func (sv *Service) locked(ctx context.Context, siteID int32, ifLocked db.IfLocked, fn func() error) error {
	return db.Write(ctx, sv.Pool, func(tx *db.Tx) error {
		if err := tx.LockOr(ctx, db.ImportLock(siteID), ifLocked); err != nil {
			return err
		}
		return fn()
	})
}

// discard takes out all the data of an import. It can be repeated.
func (sv *Service) discard(ctx context.Context, row db.Import) error {
	queries := db.New(sv.Pool)
	// The import may have noted its days since the row was read.
	row, err := queries.ImportGet(ctx, row.ID)
	if db.IsMissing(err) { // its site was purged
		return nil
	}
	if err == nil && len(row.EventDays) > 0 { // or the mirror would give the events back
		err = queries.ImportSetState(ctx, string(Undoing), row.ID)
	}
	if err == nil {
		err = sv.Store.RemoveImportedEvents(ctx, store.ImportCopy{
			ID: row.ID, SiteID: row.SiteID, CreatedAt: row.CreatedAt, EventDays: row.EventDays, EventVisitors: row.EventVisitors,
		})
	}
	if err != nil {
		return err
	}
	return queries.ImportDeleteData(ctx, row.SiteID, row.ID)
}

// remove is discard, and takes out the record too.
func (sv *Service) remove(ctx context.Context, row db.Import) error {
	if err := sv.discard(ctx, row); err != nil {
		return err
	}
	return db.New(sv.Pool).ImportDelete(ctx, row.ID)
}

// fail is discard, and leaves a record that says why.
func (sv *Service) fail(ctx context.Context, row db.Import, why string, read Summary) error {
	if err := sv.discard(ctx, row); err != nil {
		return err
	}
	// Those days may soon be another import's.
	if err := db.New(sv.Pool).ImportSetEventDays(ctx, []calendar.Day{}, []int64{}, row.ID); err != nil {
		return err
	}
	return finish(ctx, db.New(sv.Pool), row.ID, Failed, why, Summary{BadCount: read.BadCount, BadRows: read.BadRows})
}
