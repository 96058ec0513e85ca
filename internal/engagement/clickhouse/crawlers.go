package clickhouse

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/postgres"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/workspace/site"
)

// crawlsSQL has the rules of the query CrawlerDayRecount: on a day with an access log only that counts, and
// only the 100 busiest names of each kind stay apart. A day is its first millisecond.
const crawlsSQL = `
	SELECT %[1]s AS key_day, path, bot_kind, if(place <= 100, bot_name, '') AS key_name, bot_purpose, sum(hits) FROM (
		SELECT *, dense_rank() OVER (PARTITION BY day, bot_kind ORDER BY bot_name = '', name_hits DESC, bot_name) AS place FROM (
			SELECT *, sum(hits) OVER (PARTITION BY day, bot_kind, bot_name) AS name_hits FROM (
				SELECT *, max(from_log) OVER (PARTITION BY day) AS has_log FROM (
					SELECT roundDown(toUnixTimestamp64Milli(ts), %[2]s) AS day, path, bot_kind, bot_name, bot_purpose, from_log, uniqExact(ts, id) AS hits
					FROM $events WHERE %[3]s AND is_bot AND type = 'pageview'
					GROUP BY day, path, bot_kind, bot_name, bot_purpose, from_log
				)
			) WHERE from_log = has_log
		)
	) WHERE %[4]s GROUP BY key_day, path, bot_kind, key_name, bot_purpose`

// eachCrawl gives fn the hits on one page or, if path is "", on all. Unless byDay is set, it sums up the days.
func (s *Store) eachCrawl(
	ctx context.Context, of *site.Site, days calendar.Range, path string, byDay bool, fn func(calendar.Day, postgres.Crawl, int64),
) error {
	// No event is further ahead.
	if days.To = min(days.To, calendar.DayOf(s.now(), of.Zone)+1); days.To < days.From {
		return nil
	}
	q, key, onPath := s.query(), "toInt64(0)", "true"
	var starts []int64
	for day := days.From; day <= days.To; day++ {
		starts = append(starts, day.Start(of.Zone).UnixMilli())
	}
	if byDay {
		key = "toInt64(day)"
	}
	if path != "" {
		onPath = "path = " + q.String(path)
	}
	sql := fmt.Sprintf(crawlsSQL, key, wire.Numbers(&q.Args, "Int64", starts), and(q.ofSite(of.ID), q.between(days.Bounds(of.Zone))), onPath)
	return q.whole(ctx, sql, func(r *wire.Reader) {
		fn(calendar.DayOf(r.Time(), of.Zone), postgres.Crawl{Path: r.Text(), BotKind: r.Text(), BotName: r.Text(), Purpose: r.Text()}, r.Int())
	})
}

// Crawlers implements report.Source.
func (s *Store) Crawlers(ctx context.Context, of *site.Site, asked report.CrawlerQuery) (*report.Crawlers, error) {
	return read(ctx, s, of, "crawler hits", func(d siteDays) (*report.Crawlers, error) {
		agents, pages := map[postgres.Crawl]int64{}, report.NewCounts[report.CrawlerRow](ctx)
		add := func(c postgres.Crawl, hits int64) {
			if asked.Wants(c.BotKind, c.BotName) {
				pages.Add(report.CrawlerRow{Path: c.Path, BotKind: c.BotKind}, len(c.Path), hits)
				c.Path = ""
				agents[c] += hits
			}
		}
		if err := d.Crawls(ctx, asked.Range, asked.Path, add); err != nil {
			return nil, err
		}
		err := s.eachCrawl(ctx, of, d.retained(asked.Range), asked.Path, false, func(_ calendar.Day, c postgres.Crawl, hits int64) { add(c, hits) })
		result, top := &report.Crawlers{}, listing.NewTop[report.CrawlerRow](asked.Paging)
		for _, a := range slices.SortedFunc(maps.Keys(agents), func(a, b postgres.Crawl) int {
			return cmp.Or(cmp.Compare(agents[b], agents[a]), cmp.Compare(a.BotKind, b.BotKind), cmp.Compare(a.BotName, b.BotName), cmp.Compare(a.Purpose, b.Purpose))
		}) {
			result.Agents = append(result.Agents, report.NewCrawlerAgent(a.BotKind, a.BotName, a.Purpose, agents[a]))
		}
		for row, hits := range pages.ByLabel {
			row.Hits = hits
			top.Offer(row.Cursor(), row)
		}
		result.Rows, result.PageInfo = top.Page()
		return result, err
	})
}
