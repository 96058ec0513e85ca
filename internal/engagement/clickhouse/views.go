package clickhouse

import (
	"context"
	"slices"
	"time"

	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/explore"
)

// firstMs returns the first Unix millisecond that is not before at.
func firstMs(at time.Time) int64 { return at.Add(time.Millisecond - 1).UnixMilli() }

func (c counter) Views(ctx context.Context, of *explore.Query, grain explore.ViewGrain, fn func(*explore.View) error) error {
	s, cuts := c.selection(of), []int64{0}
	for _, cut := range grain.Cuts {
		cuts = append(cuts, firstMs(cut))
	}
	alike := "roundDown(ms, " + wire.Numbers(&s.Args, "Int64", slices.Compact(cuts)) + ")"
	if len(grain.Published) > 0 {
		var addresses []string
		var times []int64
		for address, at := range grain.Published {
			addresses, times = append(addresses, address), append(times, firstMs(at))
		}
		age := "(ms - transform(ADDRESS, " + s.Strings(addresses) + ", " + wire.Numbers(&s.Args, "Int64", times) + ", toInt64(0)))"
		alike += ", if(" + age + " < 0, -1, least(intDiv(" + age + ", 3600000), " + s.Int(int64(grain.Hours)) + "))"
	}
	source := "''"
	if !grain.SourcesFrom.IsZero() {
		source = "if(ms >= " + s.Int(firstMs(grain.SourcesFrom)) + ", SOURCE, '')"
	}
	var view explore.View
	return s.each(ctx, "SELECT ADDRESS, "+source+" AS its_source, "+has(explore.IsFinish)+" AS finished, min(ms), count() FROM "+rangeRows+
		" WHERE "+and(has(explore.IsView), s.kept().own)+" GROUP BY ADDRESS, its_source, finished, "+alike, func(r *wire.Reader) error {
		view.Address = append(view.Address[:0], r.Bytes(r.Len())...)
		view.Source = append(view.Source[:0], r.Bytes(r.Len())...)
		if view.Finished, view.At, view.Count = r.Bool(), r.Time(), r.Int(); r.Err() != nil {
			return r.Err()
		}
		return fn(&view)
	})
}
