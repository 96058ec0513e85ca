package postgres

import (
	"context"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/arrival"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/workspace/site"
)

// History is a site's frozen days at one moment, for the store that has its later ones. Each method
// takes the whole range of a report, and gives the frozen part. It is an explore.Store but for the rows.
type History struct{ storedDays }

// ReadHistory gives fn a site's. tx is the snapshot that it is read in.
func (s *Store) ReadHistory(ctx context.Context, of *site.Site, fn func(tx *db.Tx, h History) error) error {
	return s.scan(ctx, of.ID, func(tx *db.Tx) error {
		state, err := tx.RollupStateGet(ctx, of.ID)
		if err != nil && !db.IsMissing(err) {
			return err
		}
		return fn(tx, History{storedDays{tx, of, state.FrozenBefore}})
	})
}

// frozen returns the days of a range that are, if there are any.
func (h History) frozen(days calendar.Range) (_ calendar.Range, some bool) {
	return calendar.Range{From: days.From, To: min(days.To, h.frozenBefore-1)}, days.From < h.frozenBefore
}

// Metrics gives fn those of the site, or of each page or content type, narrowed to values unless that is nil. Pages
// can also be narrowed to a content type. With the distinct visitors of the range's later days, they are the range's.
func (h History) Metrics(
	ctx context.Context, of explore.Name, values []string, contentType string, days calendar.Range, fn func(value string, m content.Metrics),
) error {
	frozen, some := h.frozen(days)
	if !some {
		return nil
	}
	list := func(q *db.Queries) ([]db.HistoryScopeSumsRow, error) {
		return q.HistoryScopeSums(ctx, db.HistoryScopeSumsParams{
			SiteID: h.site.ID, Kind: scopeKinds[of], Names: values, ContentType: contentType, FromDay: days.From, LastFrozen: frozen.To, ToDay: days.To,
		})
	}
	return db.Each(h.tx.Queries, list, func(row *db.HistoryScopeSumsRow) {
		fn(row.Name, content.Metrics{
			Actions: content.Actions{
				Views: row.Views, Shares: row.Shares, Downloads: row.Downloads,
				CTAClicks: row.CtaClicks, OutboundClicks: row.OutboundClicks, Conversions: row.Conversions,
			},
			Reach: content.Reach{row.Visitors, row.Reads25, row.Reads50, row.Reads75, row.Reads100}, Engaged: row.Engaged,
		})
	})
}

// Visitors implements explore.Store, as Metrics would.
func (h History) Visitors(ctx context.Context, of explore.Name, values []string, days calendar.Range) (map[string]int64, error) {
	visitors := map[string]int64{}
	return visitors, h.Metrics(ctx, of, values, "", days, func(value string, m content.Metrics) { visitors[value] = m.Reach[0] })
}

// Daily returns the figures of each frozen day of a selection.
func (h History) Daily(ctx context.Context, q report.Selection) ([]report.ContentDay, error) {
	frozen, some := h.frozen(q.Range)
	if !some {
		return nil, nil
	}
	scope, err := selectedScope(ctx, h.tx, h.site.ID, q)
	if err != nil {
		return nil, err
	}
	return rollupReader{h.tx, h.site.ID, frozen}.daily(ctx, scope)
}

// Labels gives fn the counts of a breakdown.
func (h History) Labels(ctx context.Context, q report.Selection, by content.Dimension, fn func(label string, count int64)) (err error) {
	var some bool
	if q.Range, some = h.frozen(q.Range); !some {
		return nil
	}
	return eachLabel(ctx, h.tx, h.site.ID, q, by, fn)
}

// Arrivals gives fn the sessions that arrived in each way.
func (h History) Arrivals(ctx context.Context, q report.ArrivalQuery, fn func(arrival.Arrival, int64)) error {
	var some bool
	if q.Range, some = h.frozen(q.Range); !some {
		return nil
	}
	return eachArrival(ctx, h.tx, h.site.ID, q, fn)
}

// Crawl is one agent's fetches of one page.
type Crawl struct{ Path, BotKind, BotName, Purpose string }

// Crawls gives fn the hits of each, on one page or, if path is "", on all.
func (h History) Crawls(ctx context.Context, days calendar.Range, path string, fn func(Crawl, int64)) error {
	frozen, some := h.frozen(days)
	if !some {
		return nil
	}
	list := func(q *db.Queries) ([]db.HistoryCrawlerSumsRow, error) {
		return q.HistoryCrawlerSums(ctx, db.HistoryCrawlerSumsParams{SiteID: h.site.ID, FromDay: frozen.From, ToDay: frozen.To, Path: path})
	}
	return db.Each(h.tx.Queries, list, func(row *db.HistoryCrawlerSumsRow) {
		fn(Crawl{row.Path, row.BotKind, row.BotName, row.BotPurpose}, row.Hits)
	})
}
