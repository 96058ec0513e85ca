package postgres

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/arrival"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/tally"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Retained is a site's days from the horizon on, in the store that is its home.
type Retained interface {
	// After returns them together with the days before.
	After(History) explore.Store
	// Days returns, in order, those of a range that have rows.
	Days(ctx context.Context, within calendar.Range) ([]calendar.Day, error)
	Figures(ctx context.Context, day calendar.Day) (*DayFigures, error)
	Crawls(ctx context.Context, within calendar.Range, fn func(day calendar.Day, crawl Crawl, hits int64)) error
	// FactsBefore returns the latest facts of pages, where those were given before that time. They name no visitor.
	FactsBefore(ctx context.Context, end time.Time) (tally.Facts, error)
	// Unused returns those of paths that have no row from that day on.
	Unused(ctx context.Context, paths []string, from calendar.Day) ([]string, error)
}

// Scope is a page or a content type or, with neither field, the site.
type Scope struct {
	Of    explore.Name
	Value string
}

// ScopeDay is one day of one.
type ScopeDay struct {
	Scope
	Day calendar.Day
}

// DayFigures is what the rollups keep of one day. Entries of a scope that Scopes lacks are left out.
type DayFigures struct {
	Scopes map[Scope]*tally.DayChange
	// Returns has the day's visitors by the next day on which they were there.
	Returns  map[ScopeDay]content.Reach
	Arrivals map[Scope]map[arrival.Arrival]int64
	Labels   map[Scope]map[tally.Label]int64
}

// RetainedOf returns those days of a site, under its current settings.
type RetainedOf func(*site.Site) Retained

// changeHistory runs fn for a site whose home is elsewhere, and for no other.
func (s *Store) changeHistory(ctx context.Context, siteID int32, retained RetainedOf, fn func(*rollup) error) error {
	return s.changeRollups(ctx, siteID, func(r *rollup) error {
		if !r.away {
			return nil
		}
		r.retained = retained(r.site)
		return fn(r)
	})
}

// FreezeFrom moves on the horizon of a site whose home is elsewhere, and stores the days that it passes.
func (s *Store) FreezeFrom(ctx context.Context, siteID int32, retained RetainedOf) error {
	return s.changeHistory(ctx, siteID, retained, func(r *rollup) error {
		passed := calendar.Range{From: r.horizon(), To: r.site.Horizon(s.now()) - 1}
		if passed.To < passed.From {
			return nil
		}
		// What a copy here has counted gives way.
		if err := r.tx.FrozenDaysDelete(ctx, siteID, passed.From, passed.To+1); err != nil {
			return err
		}
		days, err := r.retained.Days(ctx, passed)
		for i := 0; err == nil && i < len(days); i++ {
			err = r.takeFigures(ctx, days[i])
		}
		if err != nil {
			return err
		}
		if err := r.storeTotals(ctx, days); err != nil {
			return err
		}
		if err := r.takeCrawls(ctx, passed); err != nil {
			return err
		}
		r.state.FrozenBefore = passed.To + 1
		if err := r.takeFacts(ctx); err != nil {
			return err
		}
		return r.tx.DayPartDeleteBefore(ctx, siteID, r.horizon())
	})
}

func (r *rollup) takeFigures(ctx context.Context, day calendar.Day) error {
	figures, err := r.retained.Figures(ctx, day)
	if err != nil {
		return err
	}
	ids, err := r.ensureNamedScopes(ctx, slices.Collect(maps.Keys(figures.Scopes)))
	if err != nil {
		return err
	}
	ledger := tally.NewLedger(noScope, day)
	for scope, id := range ids {
		key := tally.ScopeDay{Scope: id, Day: day}
		ledger.Days[key] = figures.Scopes[scope]
		for way, sessions := range figures.Arrivals[scope] {
			ledger.Arrivals[tally.ArrivalDay{ScopeDay: key, Arrival: way}] = sessions
		}
		for label, count := range figures.Labels[scope] {
			ledger.Labels[tally.LabelDay{ScopeDay: key, Label: label}] = count
		}
	}
	for next, reach := range figures.Returns {
		if id, kept := ids[next.Scope]; kept {
			ledger.Returns[tally.Return{ScopeDay: tally.ScopeDay{Scope: id, Day: next.Day}, Previous: day}] = reach
		}
	}
	return r.apply(ctx, ledger)
}

func (r *rollup) ensureNamedScopes(ctx context.Context, scopes []Scope) (map[Scope]int32, error) {
	ids := make(map[Scope]int32, len(scopes))
	for of, kind := range scopeKinds {
		contentTypes := map[string]string{}
		for _, scope := range scopes {
			if scope.Of == of && of == explore.Page {
				contentTypes[scope.Value], _ = r.site.ContentRules.Classify(scope.Value)
			} else if scope.Of == of {
				contentTypes[scope.Value] = ""
			}
		}
		made, err := r.ensureScopesOfKind(ctx, kind, contentTypes)
		if err != nil {
			return nil, err
		}
		for value, id := range made {
			ids[Scope{of, value}] = id
		}
	}
	return ids, nil
}

func (r *rollup) takeCrawls(ctx context.Context, days calendar.Range) error {
	var rows []db.CrawlerDayInsertParams
	err := r.retained.Crawls(ctx, days, func(day calendar.Day, c Crawl, hits int64) {
		rows = append(rows, db.CrawlerDayInsertParams{
			SiteID: r.site.ID, Day: day, Hits: int32(hits), Path: c.Path, BotKind: c.BotKind, BotName: c.BotName, BotPurpose: c.Purpose,
		})
	})
	if err == nil {
		_, err = r.tx.CrawlerDayInsert(ctx, rows)
	}
	return err
}

// takeFacts keeps a page's title for good, and its other facts for as long as its path has retained events.
func (r *rollup) takeFacts(ctx context.Context) error {
	start := r.horizon().Start(r.site.Zone)
	facts, err := r.retained.FactsBefore(ctx, start)
	if err != nil {
		return err
	}
	if err := r.offerFacts(ctx, facts); err != nil {
		return err
	}
	old, err := r.tx.PageFactListOldPaths(ctx, r.site.ID, start)
	if err != nil {
		return err
	}
	pages, err := r.tx.ScopeListByNames(ctx, r.site.ID, pageScope, old)
	if err != nil {
		return err
	}
	paths := make(map[int32]string, len(pages))
	for _, page := range pages {
		paths[page.ID] = page.Name
	}
	if err := r.takeTitles(ctx, paths); err != nil {
		return err
	}
	unused, err := r.retained.Unused(ctx, old, r.horizon())
	if err != nil {
		return err
	}
	return r.tx.PageFactExpireUnused(ctx, r.site.ID, start, unused)
}

// CorrectCreditFrom follows a deletion in the home of a site that is elsewhere.
func (s *Store) CorrectCreditFrom(ctx context.Context, siteID int32, retained RetainedOf) error {
	return s.changeHistory(ctx, siteID, retained, func(r *rollup) error { return r.correctCredit(ctx) })
}

// CancelReturns comes before visitors are erased in the home of a site that is elsewhere. firsts counts
// them by the first retained day on which they were in each scope: see tally.Ledger.CancelFrozenReturns. Their erasures note that it is done.
func (s *Store) CancelReturns(ctx context.Context, siteID int32, visitorIDs []string, firsts map[ScopeDay]content.Reach) error {
	return s.changeRollups(ctx, siteID, func(r *rollup) error {
		if !r.away {
			return nil
		}
		if err := r.tx.ErasureSetReturnsCancelled(ctx, siteID, column(visitorIDs, func(id *string) []byte { return s.key.Hash(*id) })); err != nil {
			return err
		}
		ledger := tally.NewLedger(noScope, r.horizon())
		for first, reach := range firsts {
			id, err := scopeID(ctx, r.tx, siteID, scopeKinds[first.Of], first.Value)
			if err != nil {
				return err
			}
			change := &tally.DayChange{}
			change.Reach.Add(reach, -1)
			ledger.Days[tally.ScopeDay{Scope: id, Day: first.Day}] = change
		}
		if err := r.cancelFrozenReturns(ctx, ledger); err != nil {
			return err
		}
		return r.applyReturns(ctx, ledger.Returns)
	})
}
