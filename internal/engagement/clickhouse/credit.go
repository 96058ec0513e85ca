package clickhouse

import (
	"context"
	"fmt"
	"strconv"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/explore"
)

// creditSQL pairs each conversion with its visitor's touches, sums up what it gives each value, and then adds those up.
// A place orders a visitor's rows. The shares come in the order of explore.Models.
const creditSQL = `
	SELECT day, goal, value, count(), countIf(touches = 0), sum(worth),
		toFloat64(countIf(has(firsts, value))), toFloat64(sumIf(worth, has(firsts, value))),
		toFloat64(countIf(has(lasts, value))), toFloat64(sumIf(worth, has(lasts, value))),
		sumKahan((touched.2[indexOf(touched.1, value)] / greatest(touches, 1)) AS part), sumKahan(part * worth),
		countIf(has(touched.1, value)) AS assisted, countIf(has(landed, value))
	FROM (
		SELECT any(c.key_day) AS day, any(c.key_goals) AS its_goals, any(c.cents) AS worth,
			countIf(t.is_touch AND ((t.place < c.place AND c.ms - t.ms <= %[1]s) AS counts)) AS touches,
			argMinIf(t.row_values, t.place, t.is_touch AND counts) AS firsts,
			argMaxIf(t.row_values, t.place, t.is_touch AND counts) AS lasts,
			sumMapIf(t.row_values, arrayMap(one -> toUInt64(1), t.row_values), t.is_touch AND counts) AS touched,
			groupUniqArrayArrayIf(t.row_values, t.is_landing AND counts) AS landed
		FROM (SELECT visitor, ms, ms * 65536 + n AS place, %[2]s AS key_day, %[3]s AS key_goals, %[4]s AS cents FROM %[5]s WHERE %[6]s) c
		LEFT JOIN (
			SELECT visitor, ms, ms * 65536 + n AS place, %[7]s AS row_values, %[8]s AS is_touch, %[9]s AS is_landing
			FROM %[5]s WHERE %[10]s AND visitor IN (SELECT visitor FROM %[5]s WHERE %[6]s)
		) t ON t.visitor = c.visitor
		GROUP BY c.visitor, c.place
	)
	ARRAY JOIN its_goals AS goal
	ARRAY JOIN arrayDistinct(arrayConcat([%[11]s], touched.1, landed)) AS value
	GROUP BY day, goal, value
	ORDER BY assisted DESC`

func (c counter) Credit(
	ctx context.Context, of *explore.Query, asked *explore.CreditQuery, fn func(calendar.Day, string, string, explore.Credits, *explore.Credit) error,
) error {
	s := c.selection(of)
	day, goals := "toDate(0)", "["+none+"]"
	if asked.Apart {
		day, goals = "date", "arrayPushFront(goals, "+none+")"
	}
	conversions := and("converts", "toUInt16(date) IN "+wire.Array(&s.Args, "Int32", asked.Days, func(d calendar.Day) string { return strconv.Itoa(int(d)) }))
	return s.each(ctx, fmt.Sprintf(creditSQL,
		s.Int(asked.Window.Milliseconds()), day, goals, cents, rangeRows, conversions,
		s.values(asked.By), has(asked.Touch), has(asked.Landing), s.meets(asked.Touch|asked.Landing, asked.Where), none,
	), func(r *wire.Reader) error {
		day, goal, value := r.Day(), r.Text(), r.Text()
		whole, credit := explore.Credits{Conversions: r.Int(), Uncredited: r.Int(), Cents: r.Int()}, explore.Credit{}
		for model := range credit.Shares {
			credit.Shares[model] = explore.Share{Conversions: r.Float(), Cents: r.Float()}
		}
		credit.Assisted, credit.ThroughShares = r.Int(), r.Int()
		return fn(day, goal, value, whole, &credit)
	})
}
