package explore

import (
	"cmp"
	"context"
	"time"

	"github.com/dogear/dogear/internal/calendar"
)

func (sc *scan) query() *Query {
	q := &Query{
		Selection: sc.Selection, Groupings: sc.Groupings, Until: sc.Until, Goals: sc.goalList, ByDay: sc.byDay, Freezing: sc.freezing, site: sc.site,
	}
	q.Range = sc.retained
	return q
}

func (c Counted) tables(ctx context.Context, sc *scan) (tables []*Table, err error) {
	for _, g := range sc.Groupings {
		tables = append(tables, newTable(sc.site, sc.Range, g))
	}
	err = c.Sums(ctx, sc.query(), func(grouping int, keys []string, total *Total) error {
		t := tables[grouping]
		t.addTotal(t.Group(keys), total, t.needs)
		return sc.charge(t)
	})
	if err != nil || !sc.ListsKept {
		return tables, err
	}
	return tables, c.Kept(ctx, sc.query(), func(ms int64, id uint32) error {
		sc.keptEvents[eventKey{ms, id}] = struct{}{}
		return sc.hold(eventKeyBytes)
	})
}

func (c Counted) funnel(ctx context.Context, sc *scan, pass *FunnelPass) (*Funnel, error) {
	funnel := &Funnel{Groups: map[string]*Reached{}}
	return funnel, c.Funnel(ctx, sc.query(), pass, func(value string, steps int, visitors int64) (err error) {
		reached := &funnel.Reached
		if value != NoValue {
			if funnel.Groups[value] == nil {
				funnel.Groups[value], err = &Reached{}, sc.hold(valueBytes+len(value)+8*MaxSteps)
			}
			reached = funnel.Groups[value]
		}
		for step := range min(steps, MaxSteps) {
			reached[step] += visitors
		}
		return err
	})
}

func (c Counted) credit(ctx context.Context, sc *scan, p creditPass) (map[dayGoal]*Credits, error) {
	of := &CreditQuery{By: Find(p.By), Window: p.window(), Where: p.Where, Apart: p.freezing}
	of.Touch, of.Landing = touchFlags(of.By)
	for day := p.Range.From; day <= p.Range.To; day++ {
		if _, counts := p.wanted(dayGoal{day, NoValue}); counts || p.freezing {
			of.Days = append(of.Days, day)
		}
	}
	all, full := map[dayGoal]*Credits{}, false
	return all, c.Credit(ctx, sc.query(), of, func(day calendar.Day, goal, value string, whole Credits, credit *Credit) error {
		key, counts := dayGoal{}, true
		if p.freezing {
			key, counts = p.wanted(dayGoal{day, goal})
		}
		if !counts {
			return nil
		}
		if all[key] = cmp.Or(all[key], &Credits{}); value == NoValue {
			all[key].addCredits(&whole)
			return nil
		}
		if full && all[key].ByValue[value] == nil {
			value = Other
		}
		err := sc.hold(all[key].addCredit(value, credit))
		if full = err != nil; p.freezing {
			return nil
		}
		return err
	})
}

func (c Counted) views(ctx context.Context, sc *scan, feed *viewFeed) error {
	grain := feed.Counter.Grain()
	if grain.Hours > 0 {
		grain.Published = map[string]time.Time{}
		for address, post := range feed.postOf {
			if published := feed.posts[post].Published; !published.IsZero() {
				grain.Published[address] = published
			}
		}
	}
	return c.Views(ctx, sc.query(), grain, func(view *View) error {
		view.Post = feed.post(view.Address)
		return sc.hold(feed.Counter.Add(view))
	})
}
