package clickhouse

import (
	"context"
	"fmt"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/workspace/site"
)

// few selects from the readers' events of some rare types, each once. FINAL would read the keys of all others too.
func few(columns, types, where string) string {
	return "SELECT " + columns + " FROM $events WHERE type IN (" + types + ") AND NOT is_bot AND " + where + " LIMIT 1 BY ts, id"
}

const submits = "'form_submit'"

// Goals implements report.Source.
func (s *Store) Goals(ctx context.Context, of *site.Site, days calendar.Range) (map[string]int64, error) {
	return read(ctx, s, of, "goals", func(d siteDays) (map[string]int64, error) {
		q, counts := s.query(), report.NewCounts[string](ctx)
		return counts.ByLabel, q.sharded(ctx, "SELECT target, count() FROM ("+few("target", submits, d.eventsOn(q, days))+") GROUP BY target",
			func(r *wire.Reader) {
				goal := r.Text()
				counts.Add(goal, len(goal), r.Int())
			})
	})
}

// conversionsSQL gives each with the row on which its session arrived, if it had a pageview, and with the
// high-intent content types that its visitor had viewed by then, earliest first.
const conversionsSQL = `
	SELECT c.ts, c.id, c.target, c.path, c.person_id, c.account_id, a.PAGE, ` + wayOfArrival + `,
		arrayMap(first -> first.2, arrayFilter(first -> first.1 <= toUnixTimestamp64Milli(c.ts), i.firsts))
	FROM (%[1]s) c
	LEFT ANY JOIN (
		SELECT visitor, session, PAGE, ` + wayOfArrival + ` FROM $folded_rows FINAL WHERE %[2]s AND arrival_channel != ''
	) a ON a.visitor = c.visitor AND a.session = c.session
	LEFT ANY JOIN (
		SELECT visitor, arraySort(groupArray((first_ms, toString(CONTENT_TYPE)))) AS firsts FROM (
			SELECT visitor, CONTENT_TYPE, min(ms) AS first_ms FROM $folded_rows FINAL WHERE %[2]s AND %[3]s GROUP BY visitor, CONTENT_TYPE
		) GROUP BY visitor
	) i ON i.visitor = c.visitor`

// Conversions implements report.Source.
func (s *Store) Conversions(ctx context.Context, of *site.Site, asked report.ConversionQuery) (*report.Conversions, error) {
	return read(ctx, s, of, "conversions", func(d siteDays) (*report.Conversions, error) {
		q, sum := s.query(), report.NewConversionSum(ctx, of, asked.Paging)
		where := d.eventsOn(q, asked.Range)
		if asked.Goal != nil {
			where = and(where, "target = "+q.String(*asked.Goal))
		}
		err := q.sharded(ctx, fmt.Sprintf(conversionsSQL,
			few("ts, id, target, path, person_id, account_id, visitor, CRC32(session_id) AS session", submits, where),
			and(d.rowsOn(q, calendar.Range{To: lastDay}), "visitor IN ("+few("visitor", submits, where)+")"),
			and(has(explore.IsView), "CONTENT_TYPE IN "+q.Strings(of.HighIntentTypes)),
		), func(r *wire.Reader) {
			c := &report.Conversion{
				At: r.Time(), ID: readID(r), Goal: r.Text(), Path: r.Text(), PersonID: r.Text(), AccountID: r.Text(),
				LandingPath: optional(r.Text()), Arrival: readWay(r), HighIntent: wire.List(r, r.Text),
			}
			if asked.Kept == nil || asked.Kept.Has(c.At.UnixMilli(), c.ID) {
				sum.Add(c)
			}
		})
		return sum.Finish(), err
	})
}
