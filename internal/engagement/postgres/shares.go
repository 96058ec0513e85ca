package postgres

import (
	"context"
	"fmt"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/engagement/sharegraph"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Forest builds the referral chains of all the events since then.
func (s *Store) Forest(ctx context.Context, of *site.Site, since time.Time, counted sharegraph.Range) (*sharegraph.Forest, error) {
	return s.buildForest(ctx, of.ID, counted, func(tx *db.Tx, add func(*shareRow)) error {
		return tx.ShareEventListVisitsLast(ctx, of.ID, since, add)
	})
}

// ForestBehind builds as much of Forest as gives these conversions their chains.
func (s *Store) ForestBehind(ctx context.Context, of *site.Site, since time.Time, conversions []*report.Conversion) (*sharegraph.Forest, error) {
	query := db.ShareEventListForConversionsParams{SiteID: of.ID, Since: since}
	for _, c := range conversions {
		query.SubmitTimes, query.SubmitIds = append(query.SubmitTimes, c.At), append(query.SubmitIds, c.ID)
	}
	type row = db.ShareEventListForConversionsRow
	behind := func(q *db.Queries) ([]row, error) { return q.ShareEventListForConversions(ctx, query) }
	return s.buildForest(ctx, of.ID, report.RangeOf(conversions), func(tx *db.Tx, add func(*shareRow)) error {
		return db.Each(tx.Queries, behind, func(r *row) { add((*shareRow)(r)) })
	})
}

type shareRow = db.ShareEventListSinceRow

func (s *Store) buildForest(
	ctx context.Context, siteID int32, counted sharegraph.Range, read func(tx *db.Tx, add func(*shareRow)) error,
) (forest *sharegraph.Forest, err error) {
	err = s.scan(ctx, siteID, func(tx *db.Tx) error {
		sum := report.NewForestSum(ctx, counted)
		err := read(tx, func(row *shareRow) {
			sum.Add(event.Type(row.Type), &sharegraph.Event{
				ID: row.ID, At: row.Ts.UnixMilli(), Visitor: row.VisitorID,
				Token: row.ShareToken, ParentToken: row.ParentShareToken, Path: row.Path, Target: row.Target,
			})
		})
		if err == nil {
			forest = sum.Finish() // within the scan, since this is its peak of memory
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read share events: %w", err)
	}
	return forest, nil
}
