package placement

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/store"
)

var errDiffer = errors.New("the stores differ")

// span is some quarter hours in a row.
type span struct{ start, end time.Time }

// whole returns the time of the days that are not frozen, and will not be at once.
func (m *moving) whole() span {
	return span{max(m.horizon, m.Site.Horizon(m.now())).Start(m.Site.Zone), m.now().Add(time.Hour).Truncate(calendar.Quarter)}
}

// digests has those of each store, by the Unix second at which they start.
type digests map[store.Kind]map[int64]store.Digest

func (m *moving) digests(ctx context.Context, within span) (digests, error) {
	both := digests{}
	for _, kind := range []store.Kind{store.Postgres, store.ClickHouse} {
		list, err := m.of(kind).Digests(ctx, m.Site.ID, within.start, within.end)
		if err != nil {
			return nil, fmt.Errorf("count the events in %s: %w", kind, err)
		}
		both[kind] = make(map[int64]store.Digest, len(list))
		for _, digest := range list {
			both[kind][digest.StartAt.Unix()] = digest
		}
	}
	return both, nil
}

func (d digests) events(in store.Kind) (events int64) {
	for _, digest := range d[in] {
		events += digest.Events
	}
	return events
}

// differing returns the times in which one of some stores has events, and the other store not the same.
func (d digests) differing(in ...store.Kind) (spans []span) {
	starts := map[int64]bool{}
	for _, kind := range in {
		for start := range d[kind] {
			starts[start] = true
		}
	}
	follows := false
	for _, start := range slices.Sorted(maps.Keys(starts)) {
		differs, at := d[store.Postgres][start] != d[store.ClickHouse][start], time.Unix(start, 0).UTC()
		if differs && follows {
			spans[len(spans)-1].end = at.Add(calendar.Quarter)
		} else if differs {
			spans = append(spans, span{at, at.Add(calendar.Quarter)})
		}
		follows = differs
	}
	return spans
}

// fill gives a store the events that only the other has. Those of the day before the horizon tell how the first sessions began.
func (m *moving) fill(ctx context.Context, to store.Kind) error {
	both, err := m.digests(ctx, span{(m.horizon - 1).Start(m.Site.Zone), m.whole().end})
	if err != nil {
		return err
	}
	store.RollUpDuring(ctx, m.Stores, func() { err = m.copyTo(ctx, to, both.differing(to.Other())) })
	if err != nil {
		return err
	}
	if to == store.Postgres && both.events(store.ClickHouse)-both.events(store.Postgres) >= store.BulkLoad {
		return m.postgres.Settle(ctx)
	}
	return m.of(to).RollUp(ctx)
}

// copyTo obeys the suppressions, as any write does.
func (m *moving) copyTo(ctx context.Context, to store.Kind, spans []span) error {
	for _, span := range spans {
		for events, err := range m.of(to.Other()).EventsBetween(ctx, m.Site.ID, span.start, span.end) {
			if err != nil {
				return err
			}
			receipt, err := m.of(to).Append(ctx, events)
			if err != nil {
				return err
			}
			if m.Copied != nil {
				m.Copied(receipt.Stored)
			}
		}
	}
	return nil
}

// comparedMetrics are those of a day that both stores must give alike.
var comparedMetrics = []explore.Order{"VISITORS", "SESSIONS", "VIEWS", "REAL_READS", "ENGAGED_SECONDS", "ACTIONS", "CONVERSIONS", "VALUE"}

// compareFigures compares the days whose events were the same before and afterwards, and returns the later digests.
func (m *moving) compareFigures(ctx context.Context, before digests) (after digests, err error) {
	// The horizon's own day may have lost the start of a session in one of them.
	days := calendar.Range{From: calendar.DayOf(m.whole().start, m.Site.Zone) + 1, To: calendar.DayOf(m.now(), m.Site.Zone)}
	figures := map[store.Kind]map[string]string{}
	for _, kind := range []store.Kind{store.Postgres, store.ClickHouse} {
		if figures[kind], err = m.figuresByDay(ctx, kind, days); err != nil {
			return nil, err
		}
	}
	if after, err = m.digests(ctx, m.whole()); err != nil {
		return nil, err
	}
	unsteady, all := map[calendar.Day]bool{}, []map[int64]store.Digest{before[store.Postgres], before[store.ClickHouse], after[store.Postgres], after[store.ClickHouse]}
	for _, one := range all {
		for start, digest := range one {
			if slices.ContainsFunc(all, func(other map[int64]store.Digest) bool { return other[start] != digest }) {
				// A view's time may come on the next day.
				day := calendar.DayOf(digest.StartAt, m.Site.Zone)
				unsteady[day], unsteady[day-1] = true, true
			}
		}
	}
	for day := days.From; day <= days.To; day++ {
		if here, there := figures[store.Postgres][day.String()], figures[store.ClickHouse][day.String()]; here != there && !unsteady[day] {
			return nil, fmt.Errorf("%w on %s: %v are %s in Postgres, and %s in ClickHouse", errDiffer, day, comparedMetrics, here, there)
		}
	}
	return after, nil
}

func (m *moving) figuresByDay(ctx context.Context, in store.Kind, days calendar.Range) (map[string]string, error) {
	if err := m.of(in).RollUp(ctx); err != nil {
		return nil, err
	}
	byDay := explore.Grouping{By: []explore.Name{"DAY"}}
	for _, order := range comparedMetrics {
		byDay.Sums |= explore.MetricOf(order).Needs
	}
	result, err := m.of(in).Explore(ctx, m.Site, explore.Pass{Selection: explore.Selection{Range: days}, Groupings: []explore.Grouping{byDay}})
	if err != nil {
		return nil, err
	}
	table, figures := result.Tables[0], map[string]string{}
	for group := range table.Len() {
		values := make([]float64, len(comparedMetrics))
		for i, order := range comparedMetrics {
			values[i], _ = explore.MetricOf(order).Value(table, group)
		}
		figures[table.Keys(group)[0]] = fmt.Sprint(values)
	}
	return figures, nil
}
