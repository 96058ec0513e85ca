package clickhouse

import (
	"context"
	"time"

	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/engagement/sharegraph"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Forest implements report.Source. Chains cross visitors, and so shards. ClickHouse sorts the visits last, since
// a second query would read every event's id again. Of a visitor it needs only the key, which is cheaper to read.
func (s *Store) Forest(ctx context.Context, of *site.Site, since time.Time, counted sharegraph.Range) (*sharegraph.Forest, error) {
	return read(ctx, s, of, "share events", func(siteDays) (*sharegraph.Forest, error) {
		q, sum := s.query(), report.NewForestSum(ctx, counted)
		events := few("type, id, ts, toString(visitor), share_token, parent_share_token, if(type = 'share_visit', '', path), target",
			"'share', 'share_visit', "+submits, and(q.ofSite(of.ID), q.between(since, lastTime)))
		err := q.whole(ctx, "SELECT * FROM ("+events+") ORDER BY type = 'share_visit'", func(r *wire.Reader) {
			eventType, e := event.Type(r.Text()), sharegraph.Event{
				ID: readID(r), At: r.Int(), Visitor: r.Text(), Token: r.Text(), ParentToken: r.Text(), Path: r.Text(), Target: r.Text(),
			}
			if r.Err() == nil {
				sum.Add(eventType, &e)
			}
		})
		if err != nil {
			return nil, err
		}
		return sum.Finish(), nil
	})
}

// ForestBehind implements report.Source with every share: with no index by token, each link of a chain would be a scan.
func (s *Store) ForestBehind(ctx context.Context, of *site.Site, since time.Time, conversions []*report.Conversion) (*sharegraph.Forest, error) {
	return s.Forest(ctx, of, since, report.RangeOf(conversions))
}
