package postgres

import (
	"context"
	"maps"
	"slices"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/tally"
	"github.com/dogear/dogear/internal/workspace/rounds"
)

// What one batch of a recount holds at most, whatever its visitors have done.
const (
	// batchRows bounds the stored session pages, and the new ones too.
	batchRows   = 20_000
	batchEvents = 24_000
	// A visitor with over heavyRows session pages, or events to count, is counted apart: see heavy.go.
	heavyRows = 2000
)

// recount makes the rollups match the raw events of these visitors on these days. It reads no
// other raw events: the visitors' other days come from session_pages. It removes from dirty
// what it has counted, which is everything unless r has a deadline.
func (r *rollup) recount(ctx context.Context, dirty rounds.VisitorDays) error {
	// The bots are one more visitor whose days are counted one by one.
	apart := map[string]bool{botsMark: true}
	if err := r.recountInBatches(ctx, dirty, apart); err != nil {
		return err
	}
	// The latest day first, which an erasure relies on. One is counted even if the time is up, so that they never starve.
	for visitorID := range apart {
		for days := dirty[visitorID]; len(days) > 0; {
			if err := r.recountApart(ctx, visitorID, days[len(days)-1]); err != nil {
				return err
			}
			if days = days[:len(days)-1]; len(days) > 0 {
				dirty[visitorID] = days
			} else {
				delete(dirty, visitorID)
			}
			if !r.hasTime() {
				return nil
			}
		}
	}
	return nil
}

func (r *rollup) recountApart(ctx context.Context, visitorID string, day calendar.Day) error {
	if visitorID != botsMark {
		return r.recountHeavy(ctx, visitorID, day)
	}
	start, end := r.bounds(day)
	return r.tx.CrawlerDayRecount(ctx, db.CrawlerDayRecountParams{SiteID: r.site.ID, Day: day, StartAt: start, EndAt: end})
}

// recountInBatches counts the visitors who are not heavy, and adds the others to heavy.
func (r *rollup) recountInBatches(ctx context.Context, dirty rounds.VisitorDays, heavy map[string]bool) error {
	pending := slices.Sorted(maps.Keys(dirty))
	for most, counted := len(pending), false; !counted || r.hasTime(); {
		if pending = slices.DeleteFunc(pending, func(id string) bool { return heavy[id] || dirty[id] == nil }); len(pending) == 0 {
			break
		}
		stored, err := r.loadSessionPages(ctx, pending[:min(most, len(pending))], heavy)
		if err != nil {
			return err
		}
		heavyBefore := len(heavy)
		fold, events, fits, err := r.foldEvents(ctx, dirty, slices.Collect(maps.Keys(stored)), heavy)
		switch {
		case err != nil:
			return err
		case len(heavy) > heavyBefore:
			continue
		case !fits:
			most = len(stored) / 2
			continue
		}
		r.batched.add(stored, events)
		if err := r.replaceDays(ctx, dirty, stored, fold, events); err != nil {
			return err
		}
		maps.DeleteFunc(dirty, func(id string, _ []calendar.Day) bool { return stored[id] != nil })
		counted = true
	}
	return nil
}

// foldEvents reads these visitors' dirty days. It reports whether they fit a batch, and adds to heavy those that have too many events.
func (r *rollup) foldEvents(
	ctx context.Context, dirty rounds.VisitorDays, visitorIDs []string, heavy map[string]bool,
) (fold *tally.Fold, events dayEvents, fits bool, err error) {
	byDay := map[calendar.Day][]string{}
	for _, visitorID := range visitorIDs {
		for _, day := range dirty[visitorID] {
			byDay[day] = append(byDay[day], visitorID)
		}
	}
	fold, events = tally.NewFold(), make(dayEvents, len(visitorIDs))
	counts := make(map[string]int, len(visitorIDs))
	fits, err = r.eachEvent(ctx, byDay, batchEvents, func(day calendar.Day, e *event.Event) {
		if counts[e.VisitorID]++; counts[e.VisitorID] > heavyRows {
			heavy[e.VisitorID] = true
		} else if fold.Len() < batchRows {
			fold.Add(day, e)
			events.add(day, e)
		}
	})
	return fold, events, fits && fold.Len() < batchRows, err
}

// replaceDays puts what fold holds, of those events, in the place of the dirty days of the visitors in stored.
func (r *rollup) replaceDays(ctx context.Context, dirty rounds.VisitorDays, stored map[string]*storedPages, fold *tally.Fold, events dayEvents) error {
	c, err := r.newChange(ctx, fold)
	if err != nil {
		return err
	}
	changed := make([]changedVisitor, 0, len(stored))
	for visitorID, old := range stored {
		changed = append(changed, changedVisitor{visitorID, dirty[visitorID], outlineOf(c.replace(visitorID, dirty[visitorID], old, nil))})
	}
	if err := r.applyChange(ctx, c); err != nil {
		return err
	}
	return r.refold(ctx, changed, events)
}

// change is what a recount does to session_pages and the rollups.
type change struct {
	fresh   map[string][]tally.SessionPage
	ledger  *tally.Ledger
	rewrite sessionPageRewrite
}

// newChange gives fold's pages their scopes and titles, and starts a change to what it holds.
func (r *rollup) newChange(ctx context.Context, fold *tally.Fold) (*change, error) {
	scopes, wholeSite, err := r.ensureScopes(ctx, fold.Paths())
	if err != nil {
		return nil, err
	}
	return &change{
		fresh:   fold.SessionPages(scopes, r.site.Classifier()),
		ledger:  tally.NewLedger(wholeSite, r.horizon()),
		rewrite: sessionPageRewrite{siteID: r.site.ID, added: make([]db.SessionPageAddParams, 0, fold.Len())},
	}, r.offerTitles(ctx, fold, scopes)
}

// replace gives a visitor their fresh rows for those days, and returns all their rows as they were and
// are now. visits stand for rows that were not loaded: they say only on which days the visitor returned.
func (c *change) replace(visitorID string, days []calendar.Day, old *storedPages, visits []tally.SessionPage) (before, after []tally.SessionPage) {
	before, places := old.sorted()
	after = c.fresh[visitorID]
	for _, page := range before {
		if !slices.Contains(days, page.Day) {
			after = append(after, page)
		}
	}
	tally.Sort(after)
	tally.Link(after, before)
	c.ledger.Replace(withVisits(before, visits), withVisits(after, visits))
	c.rewrite.add(visitorID, before, places, after)
	return before, after
}

func withVisits(pages, visits []tally.SessionPage) []tally.SessionPage {
	if len(visits) > 0 {
		pages = slices.Concat(pages, visits)
		tally.Sort(pages)
	}
	return pages
}

func (r *rollup) applyChange(ctx context.Context, c *change) error {
	c.ledger.Prune()
	if r.erasing && !r.away {
		if err := r.cancelFrozenReturns(ctx, c.ledger); err != nil {
			return err
		}
	}
	if err := c.rewrite.apply(ctx, r.tx); err != nil {
		return err
	}
	return r.apply(ctx, c.ledger)
}
