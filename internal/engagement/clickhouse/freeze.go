package clickhouse

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/arrival"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/postgres"
	"github.com/dogear/dogear/internal/engagement/tally"
	"github.com/dogear/dogear/internal/workspace/site"
)

// maxFrozenScopes bounds the memory of freezing a day. Its quieter pages count only in their content types and the site.
const maxFrozenScopes = 100_000

// retainedDays is the postgres.Retained of one site.
type retainedDays counter

func (s *Store) retainedOf(of *site.Site) postgres.Retained { return retainedDays{s, of} }

func (r retainedDays) After(history postgres.History) explore.Store {
	return siteDays{history, r.Store, r.site, true}
}

func (r retainedDays) rowsOn(q *query, days calendar.Range) string {
	return and(q.ofSite(r.site.ID), q.onDays(days))
}

func (r retainedDays) Days(ctx context.Context, within calendar.Range) (days []calendar.Day, err error) {
	q := r.query()
	err = q.whole(ctx, "SELECT DISTINCT date FROM $folded_rows WHERE "+r.rowsOn(q, within)+" ORDER BY date",
		func(row *wire.Reader) { days = append(days, row.Day()) })
	return days, err
}

// inScopes has each session page once for each scope that it counts in. readScope reads that.
const inScopes = `$folded_rows FINAL ARRAY JOIN [('', ''), ('CONTENT_TYPE', toString(CONTENT_TYPE)), ('PAGE', toString(PAGE))] AS scope`

func readScope(r *wire.Reader) postgres.Scope {
	return postgres.Scope{Of: explore.Name(r.Text()), Value: r.Text()}
}

func (r retainedDays) Figures(ctx context.Context, day calendar.Day) (*postgres.DayFigures, error) {
	f := &postgres.DayFigures{
		Scopes: map[postgres.Scope]*tally.DayChange{}, Returns: map[postgres.ScopeDay]content.Reach{},
		Arrivals: map[postgres.Scope]map[arrival.Arrival]int64{}, Labels: map[postgres.Scope]map[tally.Label]int64{},
	}
	q := r.query()
	onDay := and(r.rowsOn(q, calendar.Range{From: day, To: day}), "sums_up")
	err := q.sharded(ctx, "SELECT scope, "+allMetrics+" FROM "+inScopes+" WHERE "+onDay+
		" GROUP BY scope ORDER BY scope.1 = 'PAGE', uniqExact(visitor) DESC, scope LIMIT "+q.Uint(maxFrozenScopes), func(row *wire.Reader) {
		scope, m := readScope(row), readMetrics(row)
		if f.Scopes[scope] == nil {
			f.Scopes[scope] = &tally.DayChange{Engaged: map[int]int64{}}
			f.Arrivals[scope], f.Labels[scope] = map[arrival.Arrival]int64{}, map[tally.Label]int64{}
		}
		f.Scopes[scope].Add(m.Actions, 1)
		f.Scopes[scope].Reach.Add(m.Reach, 1)
		for seconds, readings := range m.Engaged.All() {
			f.Scopes[scope].Engaged[seconds] += readings
		}
	})
	if err == nil {
		err = q.sharded(ctx, "SELECT scope, "+wayOfArrival+", count() FROM "+inScopes+" WHERE "+onDay+
			" AND arrival_channel != '' AND scope.1 != 'CONTENT_TYPE' GROUP BY scope, "+wayOfArrival, func(row *wire.Reader) {
			if ways, way, sessions := f.Arrivals[readScope(row)], readWay(row), row.Int(); ways != nil {
				ways[way] += sessions
			}
		})
	}
	if err == nil {
		err = q.sharded(ctx, "SELECT scope, label.1, label.2, sum(label.3) FROM "+inScopes+" ARRAY JOIN arrayConcat("+
			labelsOf(q, content.Country)+", "+labelsOf(q, content.Device)+", targets) AS label WHERE "+onDay+" GROUP BY scope, label.1, label.2",
			func(row *wire.Reader) {
				labels, label := f.Labels[readScope(row)], tally.Label{Dimension: content.Dimension(row.Text()), Text: row.Text()}
				if count := row.Int(); labels != nil {
					labels[label] += count
				}
			})
	}
	if err != nil {
		return nil, err
	}
	return f, r.eachNextVisit(ctx, q, "visitor IN (SELECT visitor FROM $folded_rows WHERE "+onDay+")", day, true, func(next postgres.ScopeDay, reach content.Reach) {
		if f.Scopes[next.Scope] != nil {
			addReach(f.Returns, next, reach)
		}
	})
}

func addReach(to map[postgres.ScopeDay]content.Reach, key postgres.ScopeDay, reach content.Reach) {
	reach.Add(to[key], 1)
	to[key] = reach
}

// nextVisitsSQL counts visitors by the first day after one on which they reached each of content.Depths in each scope.
const nextVisitsSQL = `
	SELECT scope, next, level, count() FROM (
		SELECT scope, level, minIf(date, date > %[1]s) AS next
		FROM ` + inScopes + ` ARRAY JOIN range(%[2]d) AS level
		WHERE %[3]s AND sums_up AND depth >= %[4]s[level + 1]
		GROUP BY scope, level, visitor HAVING max(date) > %[1]s AND %[5]s
	) GROUP BY scope, next, level`

// eachNextVisit gives fn those counts of some visitors. With returning, it is only of those who reached that depth on the day itself.
func (r retainedDays) eachNextVisit(
	ctx context.Context, q *query, visitors string, day calendar.Day, returning bool, fn func(postgres.ScopeDay, content.Reach),
) error {
	depths, having := wire.Array(&q.Args, "Int16", content.Depths[:], func(depth int16) string { return fmt.Sprint(depth) }), "true"
	if returning {
		having = "min(date) = " + q.Day(day)
	}
	where := and(r.rowsOn(q, calendar.Range{From: day, To: lastDay}), visitors)
	return q.sharded(ctx, fmt.Sprintf(nextVisitsSQL, q.Day(day), len(content.Depths), where, depths, having), func(row *wire.Reader) {
		var reach content.Reach
		next, level := postgres.ScopeDay{Scope: readScope(row), Day: row.Day()}, row.Uint(1)
		reach[level%uint64(len(reach))] = row.Int()
		fn(next, reach)
	})
}

func (r retainedDays) Crawls(ctx context.Context, within calendar.Range, fn func(calendar.Day, postgres.Crawl, int64)) error {
	return r.eachCrawl(ctx, r.site, within, "", true, fn)
}

func (r retainedDays) FactsBefore(ctx context.Context, end time.Time) (tally.Facts, error) {
	q, facts := r.query(), tally.Facts{}
	return facts, q.eachFact(ctx, and(q.ofSite(r.site.ID), "ms < "+q.Int(end.UnixMilli())), func(key tally.FactKey, fact tally.Fact) error {
		facts[key] = fact
		return nil
	})
}

func (r retainedDays) Unused(ctx context.Context, paths []string, from calendar.Day) ([]string, error) {
	q, used := r.query(), map[string]bool{}
	err := q.whole(ctx, "SELECT DISTINCT PAGE FROM $folded_rows WHERE "+and(r.rowsOn(q, calendar.Range{From: from, To: lastDay}), "PAGE IN "+q.Strings(paths)),
		func(row *wire.Reader) { used[row.Text()] = true })
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return used[path] }), err
}
