package postgres

import (
	"context"
	"fmt"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Live counts the visitors with an event after since, by the page of their latest.
func (s *Store) Live(ctx context.Context, of *site.Site, since time.Time) (*report.Live, error) {
	pages := func(q *db.Queries) ([]db.AudienceLivePagesRow, error) { return q.AudienceLivePages(ctx, of.ID, since) }
	return readLive(ctx, s, pages, func(row *db.AudienceLivePagesRow) report.LivePage {
		return report.NewLivePage(row.Path, row.Title, row.Readers)
	})
}

func readLive[Row any](
	ctx context.Context, s *Store, pages func(*db.Queries) ([]Row, error), pageOf func(*Row) report.LivePage,
) (*report.Live, error) {
	live := &report.Live{}
	err := db.Read(ctx, s.pool, func(tx *db.Tx) error {
		return db.Each(tx.Queries, pages, func(row *Row) {
			page := pageOf(row)
			if live.Readers += page.Readers; len(live.Pages) < listing.MaxFirst {
				live.Pages = append(live.Pages, page)
			}
		})
	})
	if err != nil {
		return nil, fmt.Errorf("read the live readers: %w", err)
	}
	return live, nil
}

// DailyViews reads a site's views on each of those days from the rollups.
func (s *Store) DailyViews(ctx context.Context, of *site.Site, days calendar.Range) ([]int64, error) {
	rows, err := db.New(s.pool).ContentDayViews(ctx, of.ID, days.From, days.To)
	if err != nil {
		return nil, fmt.Errorf("read daily views: %w", err)
	}
	views := make([]int64, days.Days())
	for _, row := range rows {
		views[row.Day-days.From] = int64(row.Views)
	}
	return views, nil
}

// HasEvents reports whether an event has ever been stored for a site, as far as its rollups still show.
func (s *Store) HasEvents(ctx context.Context, of *site.Site) (bool, error) {
	return db.New(s.pool).SiteHasEvents(ctx, of.ID)
}

// OwnDays implements store.Status.
func (s *Store) OwnDays(ctx context.Context, of *site.Site, days calendar.Range) (map[calendar.Day]int64, error) {
	rows, err := db.New(s.pool).SiteListOwnDays(ctx, of.ID, days.From, days.To)
	visitors := make(map[calendar.Day]int64, len(rows))
	for _, row := range rows {
		visitors[row.Day] = int64(row.Visitors)
	}
	return visitors, err
}
