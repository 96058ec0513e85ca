package clickhouse

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/workspace/site"
)

// after is a condition on events: those of a site that are later than since.
func (q *query) after(of *site.Site, since time.Time) string {
	return and(q.ofSite(of.ID), q.between(since.Truncate(time.Millisecond).Add(time.Millisecond), lastTime))
}

// Live implements report.Source.
func (s *Store) Live(ctx context.Context, of *site.Site, since time.Time) (*report.Live, error) {
	live, paths, err := s.live(ctx, of, since, "''")
	if err != nil {
		return nil, err
	}
	titles, err := s.Titles(ctx, of, paths)
	for i, page := range live.Pages {
		live.Pages[i] = report.NewLivePage(page.Path, titles[page.Path], page.Readers)
	}
	return live, err
}

// LiveByHost implements report.Source.
func (s *Store) LiveByHost(ctx context.Context, of *site.Site, since time.Time) (*report.Live, error) {
	live, paths, err := s.live(ctx, of, since, "host")
	if err != nil {
		return nil, err
	}
	titles, err := s.retainedTitles(ctx, of.ID, paths)
	for i, page := range live.Pages {
		live.Pages[i].Title = optional(titleOn(*page.Host, titles[page.Path]))
	}
	return live, err
}

// live returns the pages without their titles, and their paths.
func (s *Store) live(ctx context.Context, of *site.Site, since time.Time, host string) (live *report.Live, paths []string, err error) {
	q, readers := s.query(), report.NewCounts[[2]string](ctx)
	err = q.sharded(ctx, `SELECT latest, count() FROM (SELECT argMax((path, `+host+`), (ts, id)) AS latest FROM $events
		WHERE `+q.after(of, since)+` AND NOT is_bot AND type != 'share' GROUP BY visitor) GROUP BY latest`, func(r *wire.Reader) {
		page := [2]string{r.Text(), r.Text()}
		readers.Add(page, len(page[0]), r.Int())
	})
	if err != nil {
		return nil, nil, fmt.Errorf("read the live readers: %w", err)
	}
	live, top := &report.Live{}, listing.Leaders[report.LivePage]()
	for page, count := range readers.ByLabel {
		live.Readers += count
		top.Offer(listing.Cursor{Value: float64(count), Key: page[0], Subkey: page[1]}, report.LivePage{Path: page[0], Host: &page[1], Readers: count})
	}
	leaders, _ := top.Page()
	for _, page := range leaders {
		live.Pages, paths = append(live.Pages, page), append(paths, page.Path)
	}
	return live, paths, nil
}

// FirstDay implements report.Source.
func (s *Store) FirstDay(ctx context.Context, of *site.Site) (*calendar.Day, error) {
	first, err := s.history.FirstDay(ctx, of)
	if err != nil {
		return nil, err
	}
	return read(ctx, s, of, "the first day", func(d siteDays) (*calendar.Day, error) {
		q := s.query()
		err := q.sharded(ctx, "SELECT date FROM $folded_rows WHERE "+and(d.rowsOn(q, calendar.Range{To: lastDay}), has(explore.IsVisit))+" ORDER BY date LIMIT 1",
			func(r *wire.Reader) {
				if day := r.Day(); first == nil || day < *first {
					first = &day
				}
			})
		return first, err
	})
}

// OwnDays implements store.Status.
func (s *Store) OwnDays(ctx context.Context, of *site.Site, days calendar.Range) (map[calendar.Day]int64, error) {
	visitors, err := s.history.OwnDays(ctx, of, days)
	if err != nil {
		return nil, err
	}
	return read(ctx, s, of, "the days with visitors", func(d siteDays) (map[calendar.Day]int64, error) {
		maps.DeleteFunc(visitors, func(day calendar.Day, _ int64) bool { return day >= d.FrozenBefore() })
		return visitors, d.eachOwnDay(ctx, days, func(day calendar.Day, count int64) { visitors[day] += count })
	})
}

// HasEvents implements store.Status.
func (s *Store) HasEvents(ctx context.Context, of *site.Site) (bool, error) {
	if had, err := s.history.HasEvents(ctx, of); had || err != nil {
		return had, err
	}
	q := s.query()
	return q.exists(ctx, eventsTable.name, q.ofSite(of.ID))
}

// HasReaders implements store.Status.
func (s *Store) HasReaders(ctx context.Context, of *site.Site) (bool, error) {
	if had, err := s.history.HasReaders(ctx, of); had || err != nil {
		return had, err
	}
	q := s.query()
	return q.exists(ctx, eventsTable.name, and(q.ofSite(of.ID), "NOT is_bot", "NOT startsWith(visitor_id, "+q.String(event.LinkAuthorPrefix)+")"))
}

// latest selects from so many of a site's latest events that meet a condition.
func (s *Store) latest(q *query, of *site.Site, columns, where string, most uint64) string {
	return "(SELECT ts, " + columns + " FROM $events FINAL WHERE " + and(q.after(of, s.now().Add(-store.BotMemory)), where) +
		" ORDER BY hour DESC, ts DESC LIMIT " + q.Uint(most) + ")"
}

// RecentBots implements store.Status.
func (s *Store) RecentBots(ctx context.Context, of *site.Site) (names []string, err error) {
	q := s.query()
	err = q.whole(ctx, "SELECT if(bot_name = '', bot_kind, bot_name) AS sender FROM "+s.latest(q, of, "bot_name, bot_kind", "is_bot", store.BotEvents)+
		" GROUP BY sender ORDER BY max(ts) DESC, sender LIMIT "+q.Uint(store.MaxBots), func(r *wire.Reader) { names = append(names, r.Text()) })
	return names, err
}

// TakenForBots implements store.Status.
func (s *Store) TakenForBots(ctx context.Context, of *site.Site) (*report.TakenForBots, error) {
	q, taken, lookedAt := s.query(), &report.TakenForBots{}, int64(0)
	err := q.whole(ctx, `SELECT is_bot AND NOT from_log AS taken, bot_name, bot_kind, count() AS sent,
			countIf(type NOT IN ('pageview', 'read_depth', 'engaged_time', 'share_visit')) AS actions, max(ts)
		FROM `+s.latest(q, of, "type, is_bot, from_log, bot_name, bot_kind", "true", store.LatestEvents)+`
		GROUP BY taken, bot_name, bot_kind ORDER BY actions DESC, sent DESC, bot_name`, func(r *wire.Reader) {
		isTaken, sender := r.Bool(), &report.BotSender{Name: r.Text(), Kind: r.Text(), Events: r.Int(), Actions: r.Int(), LastAt: r.Time()}
		if lookedAt += sender.Events; !isTaken {
			return
		}
		if taken.Events += sender.Events; len(taken.Senders) < store.MaxBots {
			taken.Senders = append(taken.Senders, sender)
		}
	})
	taken.Partial = taken.Events > 0 && lookedAt == store.LatestEvents
	return taken, err
}
