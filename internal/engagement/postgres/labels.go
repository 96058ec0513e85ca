package postgres

import (
	"context"
	"fmt"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/engagement/tally"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/workspace/site"
)

func (r *rollup) applyLabels(ctx context.Context, changes map[tally.LabelDay]int64) error {
	add := db.LabelDayAddParams{SiteID: r.site.ID}
	var lowered db.LabelDayDeleteEmptyParams
	for key, count := range changes {
		add.ScopeID, add.Day, add.Count = append(add.ScopeID, key.Scope), append(add.Day, key.Day), append(add.Count, int32(count))
		add.Dimension, add.Label = append(add.Dimension, string(key.Dimension)), append(add.Label, key.Text)
		if count < 0 {
			lowered.ScopeID, lowered.Day = append(lowered.ScopeID, key.Scope), append(lowered.Day, key.Day)
			lowered.Dimension, lowered.Label = append(lowered.Dimension, string(key.Dimension)), append(lowered.Label, key.Text)
		}
	}
	if err := r.tx.LabelDayAdd(ctx, add); err != nil || len(lowered.Day) == 0 {
		return err
	}
	return r.tx.LabelDayDeleteEmpty(ctx, lowered)
}

// Breakdown reads one from its rollup or, for part of an audience, from session_pages.
func (s *Store) Breakdown(ctx context.Context, of *site.Site, q report.Selection, by content.Dimension, paging listing.Paging) (*report.Breakdown, error) {
	sum := report.NewBreakdownSum(by, paging)
	err := db.Read(ctx, s.pool, func(tx *db.Tx) error { return eachLabel(ctx, tx, of.ID, q, by, sum.Add) })
	if err != nil {
		return nil, fmt.Errorf("read a breakdown: %w", err)
	}
	return sum.Finish(), nil
}

// eachLabel gives fn the whole count of each label.
func eachLabel(ctx context.Context, tx *db.Tx, siteID int32, q report.Selection, by content.Dimension, fn func(string, int64)) error {
	scope, err := selectedScope(ctx, tx, siteID, q)
	if err != nil {
		return err
	}
	only, others := q.Filter.Split(by)
	if others.Narrows() {
		return eachAudienceLabel(ctx, tx, audienceOf(siteID, scope, q), by, fn)
	}
	query := db.LabelSumsParams{ScopeID: scope, Dimension: db.Dimension(by), FromDay: q.Range.From, ToDay: q.Range.To}
	return db.Each(tx.Queries, func(q *db.Queries) ([]db.LabelSumsRow, error) { return q.LabelSums(ctx, query) }, func(row *db.LabelSumsRow) {
		if only == nil || row.Label == *only {
			fn(row.Label, row.Count)
		}
	})
}

func eachAudienceLabel(ctx context.Context, tx *db.Tx, of db.AudiencePageListParams, by content.Dimension, fn func(string, int64)) error {
	query := db.AudienceViewSumsParams{
		Dimension: string(by), SiteID: of.SiteID, FromDay: of.FromDay, ToDay: of.ToDay, PageID: of.PageID, TypeID: of.TypeID,
		Channel: of.Channel, Country: of.Country, Device: of.Device,
	}
	if by.CountsViews() {
		views := func(q *db.Queries) ([]db.AudienceViewSumsRow, error) { return q.AudienceViewSums(ctx, query) }
		return db.Each(tx.Queries, views, func(row *db.AudienceViewSumsRow) { fn(row.Label, row.Count) })
	}
	targets := func(q *db.Queries) ([]db.AudienceTargetSumsRow, error) {
		return q.AudienceTargetSums(ctx, db.AudienceTargetSumsParams(query))
	}
	return db.Each(tx.Queries, targets, func(row *db.AudienceTargetSumsRow) { fn(row.Label, row.Count) })
}
