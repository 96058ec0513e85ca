package postgres

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/names"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/workspace/erasure"
	"github.com/dogear/dogear/internal/workspace/identity"
	"github.com/dogear/dogear/internal/workspace/rounds"
)

// visitorsPerRemoval bounds how long the removal of an import keeps the site's rollups waiting.
const visitorsPerRemoval = 1000

// Refused returns those of the senders of events whom Append would refuse.
func (s *Store) Refused(ctx context.Context, events []event.Event) (refused identity.Refused, err error) {
	err = db.Write(ctx, s.pool, func(tx *db.Tx) (err error) {
		refused, err = erasure.Admit(ctx, tx, s.key, events, (*event.Event).From)
		return err
	})
	return refused, err
}

// RemoveImportedEvents deletes an import's events on its EventDays, and takes them out of the reports. It can be repeated.
// A day that has been frozen since loses its figures, unless the site's own visitors may be among them.
func (s *Store) RemoveImportedEvents(ctx context.Context, of store.ImportCopy) (err error) {
	if len(of.EventDays) == 0 {
		return nil
	}
	// The latest day first, as in an erasure.
	for i := len(of.EventDays) - 1; err == nil && i >= 0; i-- {
		err = s.removeImportedDay(ctx, of, i)
	}
	if err == nil {
		err = s.changeRollups(ctx, of.SiteID, func(r *rollup) error {
			if err := r.correctCredit(ctx); err != nil || r.away {
				return err
			}
			return s.freeUnusedNames(ctx, r.tx, of.SiteID)
		})
	}
	if err != nil {
		return fmt.Errorf("remove imported events: %w", err)
	}
	return nil
}

func (s *Store) removeImportedDay(ctx context.Context, of store.ImportCopy, index int) error {
	day := of.EventDays[index]
	var visitorIDs []string
	err := s.changeRollups(ctx, of.SiteID, func(r *rollup) (err error) {
		query := db.ImportedEventListVisitorsParams{SiteID: of.SiteID, ImportID: of.ID}
		query.StartAt, query.EndAt = r.bounds(day)
		visitorIDs, err = r.tx.ImportedEventListVisitors(ctx, query)
		// The site's own visitors may have come while the import ran, and so be in its count.
		if err != nil || day >= r.horizon() || day >= calendar.DayOf(of.CreatedAt, r.site.Zone) {
			return err
		}
		pageIDs, err := r.tx.ImportedFrozenDayDelete(ctx, of.SiteID, day, of.EventVisitors[index])
		if err != nil {
			return err
		}
		return r.tx.PageDeleteUnvisited(ctx, pageIDs)
	})
	for some := range slices.Chunk(visitorIDs, visitorsPerRemoval) {
		if err == nil {
			err = s.changeRollups(ctx, of.SiteID, func(r *rollup) error { return s.removeImportedVisits(ctx, r, of.ID, day, some) })
		}
	}
	return err
}

// removeImportedVisits removes what an import gave some visitors on one day.
func (s *Store) removeImportedVisits(ctx context.Context, r *rollup, importID int64, day calendar.Day, visitorIDs []string) error {
	if err := r.tx.AllowLargeDeletes(ctx); err != nil {
		return err
	}
	start, end := r.bounds(day)
	hadBots, err := r.tx.ImportedEventDelete(ctx, db.ImportedEventDeleteParams{
		SiteID: r.site.ID, ImportID: importID, VisitorIds: visitorIDs, StartAt: start, EndAt: end,
	})
	if err != nil {
		return err
	}
	staying, leaving, gone, err := r.sortImportedVisitors(ctx, importID, start, visitorIDs)
	if err != nil {
		return err
	}
	if hadBots {
		staying = append(staying, botsMark)
	}
	visited, err := r.tx.VisitorListPagesSince(ctx, r.site.ID, visitorIDs, day)
	if err != nil {
		return err
	}
	if err := s.recountDay(ctx, r, day, staying); err != nil {
		return err
	}
	r.erasing = true
	if err := s.recountDay(ctx, r, day, leaving); err != nil {
		return err
	}
	// The mirror may have yet to count some, whose marks would give them numbers again.
	if err := r.tx.ImportedVisitorForget(ctx, r.site.ID, gone); err != nil {
		return err
	}
	return r.renamePages(ctx, column(visited, func(row *db.VisitorListPagesSinceRow) int32 { return row.PageID }), visitorIDs, leaving)
}

// sortImportedVisitors follows the delete of a day's events. Those who are leaving have only the import's earlier events left,
// and gone are those of them who have none.
func (r *rollup) sortImportedVisitors(
	ctx context.Context, importID int64, dayStart time.Time, visitorIDs []string,
) (staying, leaving, gone []string, err error) {
	rows, err := r.tx.ImportedVisitorListRemaining(ctx, db.ImportedVisitorListRemainingParams{
		SiteID: r.site.ID, ImportID: importID, VisitorIds: visitorIDs, BeforeAt: dayStart,
	})
	remaining := make(map[string]bool, len(rows))
	for _, row := range rows {
		remaining[row.VisitorID] = row.Stays
	}
	for _, id := range visitorIDs {
		switch stays, remains := remaining[id]; {
		case stays:
			staying = append(staying, id)
		case remains:
			leaving = append(leaving, id)
		default:
			leaving, gone = append(leaving, id), append(gone, id)
		}
	}
	return staying, leaving, gone, err
}

func (s *Store) recountDay(ctx context.Context, r *rollup, day calendar.Day, visitorIDs []string) error {
	dirty := rounds.VisitorDays{}
	for _, id := range visitorIDs {
		dirty.Add(id, day)
	}
	return s.count(ctx, r, dirty)
}

// renamePages replaces the titles and facts that some visitors gave pages, with those of anybody who is not leaving.
func (r *rollup) renamePages(ctx context.Context, pageIDs []int32, visitorIDs, leaving []string) error {
	if err := r.tx.PageDeleteUnvisited(ctx, pageIDs); err != nil {
		return err
	}
	lost, err := r.tx.PageDropTitlesOfLostEvents(ctx, pageIDs, r.horizon().Start(r.site.Zone))
	if err != nil {
		return err
	}
	untitled := map[int32]string{}
	for _, page := range lost {
		untitled[page.ID] = page.Name
	}
	if err := r.replaceFactsOf(ctx, visitorIDs, append([]string{}, leaving...)); err != nil {
		return err
	}
	return r.takeTitles(ctx, untitled)
}

// freeUnusedNames frees the places of the names that no event has.
func (s *Store) freeUnusedNames(ctx context.Context, tx *db.Tx, siteID int32) error {
	list, err := s.readNames(ctx, tx.Queries, siteID)
	if err != nil || list.Len() == 0 {
		return err
	}
	kept := erasedNames{}
	for _, kind := range []names.Kind{names.Event, names.Property} {
		for _, name := range list.Names(kind, true) {
			key := names.Key{Kind: kind, Name: name}
			kept[key], _ = list.Get(key)
		}
	}
	return kept.erase(ctx, tx, siteID)
}
