package postgres

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/tally"
	"github.com/dogear/dogear/internal/workspace/rounds"
	"github.com/dogear/dogear/internal/workspace/site"
)

// eventsPerPurgeStep is about how many events one transaction of a purge deletes. It bounds
// how long the site's rollups, and other visitors who ask to be erased, wait for the lock.
const eventsPerPurgeStep = 10_000

// Purge deletes every row of these visitors, and takes them out of the reports: in one transaction
// or, if they have very many events, the latest days first. It first suppresses them here too,
// since this may be the mirror.
func (s *Store) Purge(ctx context.Context, of *site.Site, visitorIDs []string) error {
	suppressed, err := s.Suppressed(ctx, of.ID, visitorIDs)
	if err == nil && len(suppressed) < len(visitorIDs) {
		err = s.Suppress(ctx, of.ID, column(visitorIDs, func(id *string) []byte { return s.key.Hash(*id) }))
	}
	var spans []eventSpan
	if err == nil {
		err = db.Read(ctx, s.pool, func(tx *db.Tx) (err error) {
			spans, err = tx.VisitorEventSpans(ctx, of.ID, visitorIDs)
			return err
		})
	}
	for done := false; err == nil && !done; done = len(spans) == 0 {
		var step purgeStep
		step, spans = nextPurgeStep(spans, of.Zone)
		err = s.changeRollups(ctx, of.ID, func(r *rollup) error {
			if r.away {
				return s.purge(ctx, r, visitorIDs, step)
			}
			names, err := s.namesToErase(ctx, r.tx, of.ID, step.spans)
			if err != nil {
				return err
			}
			if err := s.purge(ctx, r, visitorIDs, step); err != nil {
				return err
			}
			return names.erase(ctx, r.tx, of.ID)
		})
	}
	return err
}

// eventSpan is one visitor's events on one UTC day, which lie in one chunk.
type eventSpan = db.VisitorEventSpansRow

// purgeStep is all the events from the start of a day on. In the last step that day is 0.
type purgeStep struct {
	from  calendar.Day
	spans []eventSpan
}

// nextPurgeStep takes the latest of spans, which are in order of their ends, and returns what is left of them.
func nextPurgeStep(spans []eventSpan, zone *time.Location) (step purgeStep, rest []eventSpan) {
	var events int64
	full := slices.IndexFunc(spans, func(span eventSpan) bool {
		events += span.Events
		return events >= eventsPerPurgeStep
	})
	if full < 0 {
		return purgeStep{spans: spans}, nil
	}
	step.from = calendar.DayOf(spans[full].LastAt, zone)
	start := step.from.Start(zone)
	for _, span := range spans {
		if span.FirstAt.Before(start) && !span.LastAt.Before(start) {
			earlier := span
			earlier.LastAt, span.FirstAt = start.Add(-time.Microsecond), start
			rest = append(rest, earlier)
		}
		if span.FirstAt.Before(start) {
			rest = append(rest, span)
		} else {
			step.spans = append(step.spans, span)
		}
	}
	if len(rest) == 0 {
		step.from = 0
	}
	return step, rest
}

func (s *Store) purge(ctx context.Context, r *rollup, visitorIDs []string, step purgeStep) error {
	r.erasing = true
	untitled, err := r.deleteEvents(ctx, step.spans)
	if err != nil {
		return err
	}
	pageIDs, err := r.deleteWorkingRows(ctx, visitorIDs, step.from)
	if err != nil {
		return err
	}
	lost, err := r.tx.PageDropTitlesOfLostEvents(ctx, pageIDs, r.horizon().Start(r.site.Zone))
	if err != nil {
		return err
	}
	for _, page := range lost {
		untitled[page.ID] = page.Name
	}
	if err := r.replaceFactsOf(ctx, visitorIDs, visitorIDs); err != nil {
		return err
	}
	if err := r.takeTitles(ctx, untitled); err != nil {
		return err
	}
	if step.from == 0 {
		if err := r.correctCredit(ctx); err != nil {
			return err
		}
	}
	// A bot has a visitor id too.
	marks, err := r.tx.RollupMarkClaimBots(ctx, r.site.ID)
	if err != nil {
		return err
	}
	dirty := rounds.VisitorDays{}
	for _, m := range marks {
		dirty.Add(m.VisitorID, calendar.DayOf(m.Ts, r.site.Zone))
	}
	return s.count(ctx, r, dirty)
}

// deleteEvents returns the paths, by page id, of the pages whose titles those events gave.
func (r *rollup) deleteEvents(ctx context.Context, spans []eventSpan) (map[int32]string, error) {
	if err := r.tx.AllowLargeDeletes(ctx); err != nil {
		return nil, err
	}
	untitled := map[int32]string{}
	for _, span := range spans {
		pages, err := r.tx.VisitorUnlinkEvents(ctx, db.VisitorUnlinkEventsParams{
			SiteID: r.site.ID, VisitorIds: []string{span.VisitorID}, FirstAt: span.FirstAt, LastAt: span.LastAt,
		})
		if err != nil {
			return nil, err
		}
		for _, page := range pages {
			untitled[page.ID] = page.Name
		}
		err = r.tx.VisitorDeleteSpan(ctx, db.VisitorDeleteSpanParams{
			SiteID: r.site.ID, VisitorID: span.VisitorID, FirstAt: span.FirstAt, LastAt: span.LastAt,
		})
		if err != nil {
			return nil, err
		}
	}
	return untitled, nil
}

// deleteWorkingRows follows deleteEvents: a recount of days that have no events left
// empties them. It returns the pages that the visitors were on from that day.
func (r *rollup) deleteWorkingRows(ctx context.Context, visitorIDs []string, from calendar.Day) (pageIDs []int32, err error) {
	rows, err := r.tx.VisitorListPagesSince(ctx, r.site.ID, visitorIDs, from)
	if err != nil {
		return nil, err
	}
	dirty := rounds.VisitorDays{}
	for _, row := range rows {
		dirty.Add(row.VisitorID, row.Day)
		pageIDs = append(pageIDs, row.PageID)
	}
	if err := r.recount(ctx, dirty); err != nil {
		return nil, err
	}
	// A path that nobody else opened may say something about them.
	if err := r.tx.PageDeleteUnvisited(ctx, pageIDs); err != nil || from != 0 {
		return pageIDs, err
	}
	if err := r.tx.VisitorDeleteSharesAndMarks(ctx, r.site.ID, visitorIDs); err != nil {
		return nil, err
	}
	if err := r.tx.SpamSessionDeleteOfVisitors(ctx, r.site.ID, visitorIDs); err != nil {
		return nil, err
	}
	if err := r.tx.DailySessionDeleteOfVisitors(ctx, r.site.ID, visitorIDs); err != nil {
		return nil, err
	}
	if err := r.tx.VisitorNumberDelete(ctx, r.site.ID, visitorIDs); err != nil {
		return nil, err
	}
	left, err := r.tx.VisitorHasWorkingRows(ctx, r.site.ID, visitorIDs)
	if err == nil && left {
		err = errors.New("working rows are still there after the delete")
	}
	return pageIDs, err
}

func (r *rollup) cancelFrozenReturns(ctx context.Context, ledger *tally.Ledger) error {
	scopes, days := scopesAndDays(slices.Collect(maps.Keys(ledger.Days)))
	rows, err := r.tx.ContentReturnListAcrossHorizon(ctx, db.ContentReturnListAcrossHorizonParams{
		ScopeIds: scopes, Days: days, Earliest: r.horizon() - calendar.MaxRetentionDays - 1, Horizon: r.horizon(),
	})
	frozen := make(map[tally.Return]content.Reach, len(rows))
	for _, row := range rows {
		key := tally.Return{ScopeDay: tally.ScopeDay{Scope: row.ScopeID, Day: row.Day}, Previous: row.PreviousDay}
		frozen[key] = content.Reach{int64(row.Visitors), int64(row.Reads25), int64(row.Reads50), int64(row.Reads75), int64(row.Reads100)}
	}
	ledger.CancelFrozenReturns(frozen)
	return err
}
