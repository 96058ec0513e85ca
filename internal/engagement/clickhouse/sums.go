package clickhouse

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/workspace/site"
)

// groupingsAtOnce is how many queries one pass has under way. Each uses all of ClickHouse's cores, but for its start and end.
const groupingsAtOnce = 3

// counter is the explore.Counter of one site.
type counter struct {
	*Store
	site *site.Site
}

func (c counter) Sums(ctx context.Context, of *explore.Query, fn func(int, []string, *explore.Total) error) error {
	var adding sync.Mutex
	all, ctx := errgroup.WithContext(ctx)
	all.SetLimit(groupingsAtOnce)
	for place, g := range of.Groupings {
		if len(g.By) == 0 && g.Sums == 0 {
			continue
		}
		all.Go(func() error {
			s, keys := c.selection(of), make([]string, len(g.By))
			return s.each(ctx, s.sums(g), func(r *wire.Reader) error {
				for i := range keys {
					keys[i] = r.Text()
				}
				total := explore.Total{Held: g.Sums}
				for sum := range g.Sums.All() {
					if sum == explore.Times {
						total.Times = readHistogram(r)
					} else {
						total.Sums[sum] = r.Int()
					}
				}
				adding.Lock()
				defer adding.Unlock()
				return fn(place, keys, &total)
			})
		})
	}
	return all.Wait()
}

func (s *selection) sums(g explore.Grouping) string {
	kept := s.kept()
	// own is whether a kept row is so for its own event, and not only for its followers.
	from, own := rangeRows+" WHERE "+kept.any(), "true"
	if kept.own != kept.followers {
		own = "own"
	}
	inner, keys, joins, valued := []string{"*", kept.own + " AS own"}, []string{}, "", []string{}
	for i, name := range g.By {
		d, key := explore.Find(name), fmt.Sprint("key", i)
		value, absent := s.value(d), none
		if d.Several() {
			absent = "[]"
		}
		if own != "true" && !d.OfEveryEvent() {
			value = "if(" + kept.own + ", " + value + ", " + absent + ")"
		}
		if d.Several() && s.of.Freezing {
			value = "if(empty(" + value + "), [" + none + "], " + value + ")"
		}
		if inner, keys = append(inner, value+" AS "+key), append(keys, key); d.Several() {
			joins += " ARRAY JOIN " + key
		} else if !d.OfEveryEvent() && !s.of.Freezing {
			valued = append(valued, key+" != "+none)
		}
	}
	selected := keys
	for sum := range g.Sums.All() {
		selected = append(selected, s.sum(sum, own))
	}
	sql := "SELECT " + strings.Join(selected, ", ") + " FROM (SELECT " + strings.Join(inner, ", ") + " FROM " + from + ")" + joins + " WHERE " + and(valued...)
	if len(keys) > 0 {
		sql += " GROUP BY " + strings.Join(keys, ", ")
	}
	if s.of.Freezing {
		sql += fmt.Sprint(" ORDER BY ", len(keys)+1, " DESC")
	}
	return sql
}

func (s *selection) sum(sum explore.Sum, own string) string {
	timed := and(own, "seconds > 0")
	switch sum {
	case explore.Times:
		return histogram("seconds - 1", timed)
	case explore.EngagedSeconds:
		return "sumIf(seconds - 1, " + timed + ")"
	case explore.Cents:
		return "sumIf(" + cents + ", " + and(own, "converts") + ")"
	}
	flag, per := sum.Counts()
	counts := and(own, has(flag))
	switch flag {
	case explore.IsConversion:
		counts = and(own, "converts")
	case explore.IsVisit, explore.IsBounce: // followers have these too
		counts = has(flag)
	}
	if per == "" {
		return "countIf(" + counts + ")"
	}
	owner := ownerOf(per)
	if s.of.ByDay {
		owner += " + bitShiftLeft(toUInt64(date), 32)"
	}
	return "uniqExactIf(" + owner + ", " + counts + ")"
}

// cents is a row's value.
const cents = "toInt64OrZero(" + string(explore.Value) + ")"

// histogram counts the rows that meet a condition by some seconds. readHistogram reads it.
func histogram(seconds, where string) string {
	return "sumMapIf([toUInt16(" + seconds + ")], [toUInt64(1)], " + where + ")"
}

func readHistogram(r *wire.Reader) content.Histogram {
	lengths := wire.List(r, func() int { return int(r.Uint(2)) })
	var read content.Histogram
	for i, count := range wire.List(r, r.Int) {
		if i < len(lengths) {
			read = read.AppendMany(lengths[i], count)
		}
	}
	return read
}

func (c counter) Kept(ctx context.Context, of *explore.Query, fn func(int64, uint32) error) error {
	s := c.selection(of)
	return s.each(ctx, "SELECT ms, id_start FROM "+rangeRows+" WHERE "+and("id_start != 0", s.kept().own),
		func(r *wire.Reader) error { return fn(r.Int(), uint32(r.Uint(4))) })
}
