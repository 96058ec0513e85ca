package clickhouse

import (
	"context"
	"fmt"
	"slices"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/names"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/workspace/rounds"
	"github.com/dogear/dogear/internal/workspace/site"
)

// delete rewrites the parts that have rows which meet a condition, without those. A lightweight delete would only hide them.
func (q *query) delete(ctx context.Context, t *table, where string) error {
	if found, err := q.exists(ctx, t.name, where); err != nil || !found {
		return err
	}
	if err := q.alter(ctx, t.name, "DELETE WHERE "+where); err != nil {
		return err
	}
	return q.awaitGone(ctx, "mutation_id", "mutations", and("NOT is_done", "database = "+q.String(q.database), "table = "+q.String(t.name)))
}

// awaitRemoval returns once the parts that deletes and merges have replaced so far are gone from disk.
func (s *Server) awaitRemoval(ctx context.Context) error {
	q := s.query()
	here := "database = " + q.String(s.database)
	if err := q.awaitGone(ctx, "concat(hostName(), '/', table, '/', name)", "parts", and(here, "_state != 'Active'")); err != nil {
		return err
	}
	var detached int64
	err := q.everywhere(ctx, "SELECT count() FROM system.detached_parts WHERE "+here, func(r *wire.Reader) { detached += r.Int() })
	if err == nil && detached > 0 {
		return errDetached(detached)
	}
	return err
}

func errDetached(parts int64) error {
	return fmt.Errorf("ClickHouse has set parts aside, which no erasure reaches: attach or drop the %d in system.detached_parts", parts)
}

// beforeDeletingRows has the next plan rebuild the site from whatever events are left, should the work stop halfway.
func (s *Store) beforeDeletingRows(ctx context.Context, siteID int32) error {
	if err := s.fence(ctx); err != nil {
		return err
	}
	const noRevision = 0
	return db.New(s.pool).ClickHouseSiteSave(ctx, siteID, noRevision, foldVersion)
}

// PurgeSite removes all that is here of a site that takes no new event here. It waits for a backup, which may be reading that.
func (s *Store) PurgeSite(ctx context.Context, siteID int32) error {
	return db.Write(ctx, s.pool, func(tx *db.Tx) error {
		if err := tx.Lock(ctx, db.ClickHouseExpiryLock); err != nil {
			return err
		}
		return s.purgeSite(ctx, siteID)
	})
}

func (s *Store) purgeSite(ctx context.Context, siteID int32) error {
	return s.changing(ctx, func() error {
		// Under the site's lock, no step of it is under way.
		err := rounds.Locked(ctx, s.pool, siteID, db.WaitIfLocked, func(*db.Tx) error {
			q := s.query()
			err := s.beforeDeletingRows(ctx, siteID)
			for i := 0; err == nil && i < len(visitorTables); i++ {
				err = q.delete(ctx, visitorTables[i], q.ofSite(siteID))
			}
			return err
		})
		if err == nil {
			err = s.awaitRemoval(ctx)
		}
		if err != nil {
			return fmt.Errorf("purge site %d from ClickHouse: %w", siteID, err)
		}
		return db.Write(ctx, s.pool, func(tx *db.Tx) error {
			if err := tx.Lock(ctx, db.FoldPlanLock); err != nil {
				return err
			}
			return tx.ClickHouseSiteDelete(ctx, siteID)
		})
	})
}

// RemoveImportedEvents deletes an import's events, and has the site folded again. It can be repeated.
func (s *Store) RemoveImportedEvents(ctx context.Context, of store.ImportCopy) error {
	if len(of.EventDays) == 0 {
		return nil
	}
	from, err := site.FromRow(db.New(s.pool).SiteGet(ctx, of.SiteID))
	if err != nil {
		return err
	}
	err = s.changing(ctx, func() error {
		return rounds.Locked(ctx, s.pool, of.SiteID, db.WaitIfLocked, func(*db.Tx) error { return s.deleteImport(ctx, from, of) })
	})
	if err == nil {
		err = s.RollUp(ctx)
	}
	if err == nil {
		err = s.history.CorrectCreditFrom(ctx, of.SiteID, s.retainedOf)
	}
	if err == nil {
		err = s.freeUnusedNames(ctx, from)
	}
	if err != nil {
		return fmt.Errorf("remove imported events from ClickHouse: %w", err)
	}
	return nil
}

// deleteImport takes all the rows of the import's days. Those of the site's own visitors come back with the rebuild.
func (s *Store) deleteImport(ctx context.Context, from *site.Site, of store.ImportCopy) error {
	if err := s.beforeDeletingRows(ctx, of.SiteID); err != nil {
		return err
	}
	q, days := s.query(), calendar.Range{From: of.EventDays[0], To: of.EventDays[len(of.EventDays)-1]}
	start, end := days.Bounds(from.Zone)
	for _, t := range visitorTables {
		where := q.onDays(days)
		switch t {
		case &factsTable:
			where = "ms >= " + q.Int(start.UnixMilli()) + " AND ms < " + q.Int(end.UnixMilli())
		case &eventsTable:
			where = "import_id = " + q.Int(of.ID)
		}
		if err := q.delete(ctx, t, and(q.ofSite(of.SiteID), where)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) freeUnusedNames(ctx context.Context, of *site.Site) error {
	list, err := s.history.Names(ctx, of)
	if err != nil || list.Len() == 0 {
		return err
	}
	var kept []names.Key
	for _, kind := range []names.Kind{names.Event, names.Property} {
		for _, name := range list.Names(kind, true) {
			kept = append(kept, names.Key{Kind: kind, Name: name})
		}
	}
	q := s.query()
	return s.forgetNamesUnless(ctx, q, of, kept, "true")
}

// namesOf returns the event and property names of a site's events that meet a condition.
func (q *query) namesOf(ctx context.Context, siteID int32, where string) (map[names.Key]bool, error) {
	found := map[names.Key]bool{}
	return found, q.whole(ctx, `SELECT DISTINCT named FROM $events
		ARRAY JOIN arrayPushBack(arrayMap(key -> (`+q.String(string(names.Property))+`, key), JSONExtractKeys(props)), (`+q.String(string(names.Event))+`, name)) AS named
		WHERE `+and(q.ofSite(siteID), "NOT is_bot", "(name != '' OR props != '')", "named.2 != ''", where),
		func(r *wire.Reader) { found[names.Key{Kind: names.Kind(r.Text()), Name: r.Text()}] = true })
}

// forgetNamesUnless frees those of some names that no event has which meets a condition. Only a site's home decides that.
func (s *Store) forgetNamesUnless(ctx context.Context, q *query, of *site.Site, some []names.Key, where string) error {
	places, err := store.ReadPlaces(ctx, db.New(s.pool), of.ID)
	if err != nil || places.Of(of.ID).Home != store.ClickHouse {
		return err
	}
	var used map[names.Key]bool
	if len(some) > 0 {
		if used, err = q.namesOf(ctx, of.ID, where); err != nil {
			return err
		}
	}
	return s.history.ForgetNames(ctx, of.ID, slices.DeleteFunc(some, func(key names.Key) bool { return used[key] }))
}
