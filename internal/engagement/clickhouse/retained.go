package clickhouse

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/postgres"
	"github.com/dogear/dogear/internal/engagement/tally"
	"github.com/dogear/dogear/internal/workspace/site"
)

// siteDays are all of one site's: the frozen ones in Postgres, and the later ones here. It is an explore.Store.
type siteDays struct {
	postgres.History
	store *Store
	site  *site.Site
	// folded says whether the later ones all are, under the site's current settings.
	folded bool
}

// read gives fn a site's days. what names the report, for an error.
func read[Answer any](ctx context.Context, s *Store, of *site.Site, what string, fn func(siteDays) (Answer, error)) (answer Answer, err error) {
	err = s.history.ReadHistory(ctx, of, func(tx *db.Tx, history postgres.History) error {
		rebuilding, err := tx.ClickHouseSiteIsRebuilding(ctx, of.ID, of.Revision, foldVersion)
		if err == nil {
			answer, err = fn(siteDays{history, s, of, !rebuilding})
		}
		return err
	})
	if err != nil {
		return answer, fmt.Errorf("read %s: %w", what, err)
	}
	return answer, nil
}

// retained returns the days of a range that are not frozen. It may run backwards.
func (d siteDays) retained(days calendar.Range) calendar.Range {
	return calendar.Range{From: max(days.From, d.FrozenBefore()), To: days.To}
}

// rowsOn is a condition on rows.
func (d siteDays) rowsOn(q *query, days calendar.Range) string {
	return and(q.ofSite(d.site.ID), q.onDays(d.retained(days)))
}

// eventsOn is a condition on events.
func (d siteDays) eventsOn(q *query, days calendar.Range) string {
	return and(q.ofSite(d.site.ID), q.between(d.retained(days).Bounds(d.site.Zone)))
}

func (d siteDays) Rows() explore.Rows { return explore.Counted{Counter: counter{d.store, d.site}} }

func (d siteDays) Pages(ctx context.Context, fn func(host, path string, facts event.EncodedPage) error) error {
	if err := d.History.Pages(ctx, fn); err != nil {
		return err
	}
	q := d.store.query()
	return q.eachFact(ctx, and(q.ofSite(d.site.ID), "kind = 'page'"), func(key tally.FactKey, fact tally.Fact) error {
		return fn(key.Host, key.Path, event.EncodedPage(fact.Text))
	})
}

func (d siteDays) Visitors(ctx context.Context, of explore.Name, values []string, days calendar.Range) (map[string]int64, error) {
	visitors, err := d.History.Visitors(ctx, of, values, days)
	if err != nil {
		return nil, err
	}
	q, value := d.store.query(), scopeValue(of)
	err = q.sharded(ctx, "SELECT "+value+" AS value, uniqExact(visitor) FROM $folded_rows FINAL WHERE "+
		and(d.rowsOn(q, days), has(explore.IsVisit), "value IN "+q.Strings(values))+" GROUP BY value", func(r *wire.Reader) {
		value := r.Text()
		visitors[value] += r.Int()
	})
	return visitors, err
}

func (d siteDays) ImportedDays(ctx context.Context, days calendar.Range) (map[calendar.Day]string, error) {
	formats, err := d.History.ImportedDays(ctx, days)
	if err != nil || len(formats) == 0 {
		return formats, err
	}
	// The site's own events may have come since the import.
	days.To = slices.Max(slices.Collect(maps.Keys(formats)))
	return formats, d.eachOwnDay(ctx, days, func(day calendar.Day, _ int64) { delete(formats, day) })
}

// eachOwnDay gives fn the retained days that have visitors, with some of those.
func (d siteDays) eachOwnDay(ctx context.Context, days calendar.Range, fn func(calendar.Day, int64)) error {
	q := d.store.query()
	return q.sharded(ctx, "SELECT date, uniqExact(visitor) FROM $folded_rows FINAL WHERE "+and(d.rowsOn(q, days), has(explore.IsVisit))+" GROUP BY date",
		func(r *wire.Reader) { fn(r.Day(), r.Int()) })
}

// Explore implements report.Source.
func (s *Store) Explore(ctx context.Context, of *site.Site, pass explore.Pass) (*explore.Result, error) {
	return read(ctx, s, of, "a question", func(d siteDays) (*explore.Result, error) {
		result, err := explore.Run(ctx, of, pass, d)
		if err == nil {
			result.Exact = result.Exact && d.folded
		}
		return result, err
	})
}

// Funnel implements report.Source.
func (s *Store) Funnel(ctx context.Context, of *site.Site, pass explore.FunnelPass) (*explore.Funnel, error) {
	return read(ctx, s, of, "a funnel", func(d siteDays) (*explore.Funnel, error) {
		result, err := explore.RunFunnel(ctx, of, pass, d)
		if err == nil {
			result.Exact = result.Exact && d.folded
		}
		return result, err
	})
}

// Influence implements report.Source.
func (s *Store) Influence(ctx context.Context, of *site.Site, pass explore.InfluencePass) (*explore.Influence, error) {
	return read(ctx, s, of, "credit", func(d siteDays) (*explore.Influence, error) {
		result, err := explore.RunInfluence(ctx, of, pass, d)
		if err == nil {
			result.Exact = result.Exact && d.folded
		}
		return result, err
	})
}

// Views implements report.Source.
func (s *Store) Views(ctx context.Context, of *site.Site, pass explore.ViewsPass) (exact bool, err error) {
	return read(ctx, s, of, "pageviews", func(d siteDays) (bool, error) {
		exact, err := explore.RunViews(ctx, of, pass, d)
		return exact && d.folded, err
	})
}
