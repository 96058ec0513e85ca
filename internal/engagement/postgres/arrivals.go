package postgres

import (
	"context"
	"fmt"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/classify/arrival"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Arrivals reads from the rollups how many sessions arrived in each way.
func (s *Store) Arrivals(ctx context.Context, of *site.Site, q report.ArrivalQuery) (*report.Arrivals, error) {
	sum := report.NewArrivalSum()
	err := db.Read(ctx, s.pool, func(tx *db.Tx) error { return eachArrival(ctx, tx, of.ID, q, sum.Add) })
	if err != nil {
		return nil, fmt.Errorf("read arrivals: %w", err)
	}
	return sum.Finish(), nil
}

// eachArrival gives fn each way once, in order of channel and source.
func eachArrival(ctx context.Context, tx *db.Tx, siteID int32, q report.ArrivalQuery, fn func(arrival.Arrival, int64)) error {
	scope, err := selectedScope(ctx, tx, siteID, report.Selection{Path: q.LandingPath})
	if err != nil {
		return err
	}
	sums := func(queries *db.Queries) ([]db.ArrivalSumsRow, error) {
		return queries.ArrivalSums(ctx, scope, q.Range.From, q.Range.To)
	}
	return db.Each(tx.Queries, sums, func(row *db.ArrivalSumsRow) {
		fn(arrival.Arrival{Channel: arrival.Channel(row.Channel), Source: row.Source, Medium: row.Medium, Campaign: row.Campaign}, row.Sessions)
	})
}
