package explore

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/workspace/site"
)

// dayGoal is the conversions of one goal on one day. The goal NoValue is all that count.
type dayGoal struct {
	day  calendar.Day
	goal string
}

// creditPass shares out the conversions of its range from the stored rows.
type creditPass struct {
	InfluencePass
	// wanted says which conversions count, and under which key their credits are returned.
	wanted func(dayGoal) (key dayGoal, counts bool)
	// freezing also offers wanted each goal of a conversion, and counts what MaxBytes has no room for as Other.
	freezing bool
}

func (p creditPass) run(ctx context.Context, s *site.Site, store Store) (map[dayGoal]*Credits, error) {
	// The conditions narrow only the touches, so they are a matcher's and not the scan's.
	sc := newScan(s, Pass{
		Selection: Selection{Range: calendar.Range{From: p.earliestTouch(s), To: p.Range.To}, Goal: p.Goal},
		Groupings: []Grouping{{By: []Name{p.By}, Sums: SetOf(Cents)}}, MaxBytes: p.MaxBytes, freezing: p.freezing,
	})
	sc.fields = append(sc.fields, timeField)
	if sc.useConditions(p.Where); p.freezing {
		sc.use(Find(Goal))
	}
	if err := sc.prepare(ctx, store); err != nil {
		return nil, err
	}
	return store.Rows().credit(ctx, sc, p)
}

func (read Scanned) credit(ctx context.Context, sc *scan, p creditPass) (map[dayGoal]*Credits, error) {
	var counts []*creditCount
	_, err := read.each(ctx, sc, func(w *worker) reader {
		counts = append(counts, &creditCount{
			worker: w, pass: p, touch: newMatcher([][]Condition{p.Where}), tallies: map[dayGoal]*creditTally{},
			sharer: sharer{windowMs: p.window().Milliseconds()}, own: map[dayGoal][]moment{},
		})
		return counts[len(counts)-1].add
	})
	if err != nil {
		return nil, err
	}
	all := map[dayGoal]*Credits{}
	for _, c := range counts {
		for key, t := range c.tallies {
			all[key] = cmp.Or(all[key], &Credits{})
			all[key].addCredits(&Credits{Conversions: t.conversions, Uncredited: t.uncredited, Cents: t.cents})
			for group, credit := range t.byGroup {
				all[key].addCredit(c.tables[0].levels[0].texts[group], &credit.Credit)
			}
			delete(c.tallies, key)
		}
	}
	return all, nil
}

func (p *InfluencePass) window() time.Duration { return time.Duration(p.WindowDays) * 24 * time.Hour }

// earliestTouch returns the first day on which a conversion of the range can have one.
func (p *InfluencePass) earliestTouch(s *site.Site) calendar.Day {
	return calendar.DayOf(p.Range.From.Start(s.Zone).Add(-p.window()), s.Zone)
}

// creditCount is one worker's part of a creditPass. Its table only numbers the groups.
type creditCount struct {
	*worker
	sharer
	pass    creditPass
	touch   *matcher
	tallies map[dayGoal]*creditTally

	// These are one visitor's. own has their conversions.
	own               map[dayGoal][]moment
	touches, landings []moment
}

// touchFlags returns those of a touch, and of an arrival by a share, which only a page is credited with.
func touchFlags(by *Dimension) (touch, landing Flags) {
	if by.Kind == OfPage {
		return IsRealRead, IsSharedEntry
	}
	return IsEntry, 0
}

func (c *creditCount) add() error {
	touch, landing := touchFlags(Find(c.pass.By))
	if err := c.match(c.touch, touch|landing); err != nil {
		return err
	}
	if c.keepConverters(); len(c.batch.Order) == 0 {
		return nil
	}
	met, stored := c.met, c.flags.Values
	ms, err := c.gatherTimelines(func(row uint32) bool { return met[row] != 0 || Flags(stored[row])&IsConversion != 0 })
	if err == nil {
		err = c.completeKept()
	}
	if err != nil {
		return err
	}
	t := c.tables[0]
	grouped, groups, err := c.group(t, c.groupers[0])
	if err != nil {
		return err
	}
	next := 0
	for start, end := range c.kept.eachVisitor() {
		for i := start; i < end; i++ {
			row, from := c.kept.rows[i], next
			for next < len(groups) && grouped.rows[next] == row {
				next++
			}
			m := moment{place: i, ms: ms[i], groups: groups[from:next]}
			if met[row] != 0 && c.kept.flags[i]&touch != 0 {
				c.touches = append(c.touches, m)
			}
			if met[row] != 0 && c.kept.flags[i]&landing != 0 {
				c.landings = append(c.landings, m)
			}
			if c.kept.flags[i]&IsConversion != 0 {
				c.addConversion(m, row)
			}
		}
		t.bytes += c.shareVisitor()
	}
	return c.charge(t)
}

// keepConverters leaves the spans of those who convert in the range. Most visitors do not.
func (c *creditCount) keepConverters() {
	b := &c.batch
	var converts [1 << 16]bool
	// In the order in which they lie. A span that does not count may keep a visitor who then has no conversion.
	span := 0
	for row, stored := range c.flags.Values {
		if Flags(stored)&IsConversion == 0 {
			continue
		}
		for b.Spans[span+1].Start <= uint32(row) {
			span++
		}
		if b.Spans[span].Day() >= c.pass.Range.From {
			converts[b.Spans[span].Visitor] = true
		}
	}
	b.Order = slices.DeleteFunc(b.Order, func(span uint32) bool { return !converts[b.Spans[span].Visitor] })
}

func (c *creditCount) addConversion(m moment, row uint32) {
	day, goals := c.dayAt(m.place), []string{NoValue}
	if m.cents = centsAt(&c.cents, row); c.pass.freezing {
		goals = append(goals, c.goalsAt(row)...)
	}
	for _, goal := range goals {
		if key, counts := c.pass.wanted(dayGoal{day, goal}); counts && day >= c.pass.Range.From {
			c.own[key] = append(c.own[key], m)
		}
	}
}

// shareVisitor returns about how many bytes the tallies grew by.
func (c *creditCount) shareVisitor() (grown int) {
	for key, conversions := range c.own {
		t := c.tallies[key]
		if t == nil {
			t = &creditTally{byGroup: map[uint32]*groupCredit{}}
			c.tallies[key] = t
		}
		before := len(t.byGroup)
		c.share(t, conversions, c.touches, c.landings)
		grown += (len(t.byGroup) - before) * creditBytes
	}
	clear(c.own)
	c.touches, c.landings = c.touches[:0], c.landings[:0]
	return grown
}
