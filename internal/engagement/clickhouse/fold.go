package clickhouse

import (
	"cmp"
	"context"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/tally"
	"github.com/dogear/dogear/internal/workspace/erasure"
	"github.com/dogear/dogear/internal/workspace/site"
)

// What one batch of a step holds: the outlines of so many visitors, and about so many events.
const (
	batchVisitors = 10_000
	batchEvents   = 20_000
)

// folding is one step under way, in a transaction that holds its visitors' locks.
type folding struct {
	*Store
	tx   *db.Tx
	site *site.Site
	// firstDay is the one before the horizon. No report counts it, but a session of the next may have begun on it.
	firstDay calendar.Day
	folder   *explore.Folder
	// These remember the calendar's answers.
	quarterDays map[int64]calendar.Day
	firstHours  map[calendar.Day]int64
	// latestVersion is the highest that the visitors' stored days have.
	latestVersion uint64
	output
}

func (s *Store) newFolding(tx *db.Tx, of *site.Site, horizon calendar.Day) *folding {
	return &folding{
		Store: s, tx: tx, site: of, firstDay: horizon - 1, folder: explore.NewFolder(of),
		quarterDays: map[int64]calendar.Day{}, firstHours: map[calendar.Day]int64{},
	}
}

func (f *folding) dayOf(at time.Time) calendar.Day {
	quarter := at.Unix() / int64(calendar.Quarter.Seconds())
	day, known := f.quarterDays[quarter]
	if !known {
		day = calendar.DayOf(at, f.site.Zone)
		f.quarterDays[quarter] = day
	}
	return day
}

func (f *folding) firstHourOf(day calendar.Day) int64 {
	if _, known := f.firstHours[day]; !known {
		f.firstHours[day] = hourOf(day.Start(f.site.Zone))
	}
	return f.firstHours[day]
}

// stretch is days of one visitor that are folded together. Of those, due are known to be outdated.
type stretch struct {
	*visitor
	all, due, viewDays []calendar.Day
}

func (s *stretch) knownEvents() (events int) {
	for _, day := range s.all {
		events += s.on(day).events
	}
	return events
}

// apart is for a stretch with too many events, such as a monitor's one endless session.
// It has only the days that are due, each as if its sessions began and ended on it.
func (s *stretch) apart() (days []stretch) {
	for i := range s.due {
		days = append(days, stretch{s.visitor, s.due[i : i+1], s.due[i : i+1], s.viewDays})
	}
	return days
}

func (f *folding) stretchesOf(v *visitor) (stretches []stretch) {
	outline := v.outline()
	due := outline.Due(v.changed)
	for _, days := range outline.Stretches(due, f.firstDay) {
		s := stretch{v, days, slices.DeleteFunc(slices.Clone(days), func(day calendar.Day) bool { return !slices.Contains(due, day) }), outline.ViewDays}
		// Where the count is in doubt, the events decide.
		if s.knownEvents() > 2*explore.MaxStretchEvents(len(days)) {
			stretches = append(stretches, s.apart()...)
		} else {
			stretches = append(stretches, s)
		}
	}
	return stretches
}

func (f *folding) do(ctx context.Context, step *db.FoldStep) error {
	changed, err := f.readChanged(ctx, step)
	for visitors := range slices.Chunk(changed, batchVisitors) {
		if err == nil {
			err = f.addStored(ctx, visitors)
		}
		var batch []stretch
		// A batch has all of a visitor's stretches, since their days are stored as if all were folded.
		for i, events := 0, 0; err == nil && i < len(visitors); i++ {
			for _, s := range f.stretchesOf(visitors[i]) {
				batch, events = append(batch, s), events+s.knownEvents()
			}
			if events >= batchEvents || i == len(visitors)-1 {
				batch, events, err = nil, 0, f.foldBatch(ctx, batch)
			}
		}
		clear(visitors)
	}
	if err != nil {
		return err
	}
	return f.flush(ctx)
}

type dayKey struct {
	visitor uint64
	day     calendar.Day
}

// dayEvents has the events that count, of readers who are not suppressed.
type dayEvents map[dayKey][]*event.Event

func (f *folding) readEvents(ctx context.Context, batch []stretch) (dayEvents, error) {
	var hours []visitorHour
	limit := ""
	for _, s := range batch {
		for _, day := range s.all {
			for left := s.on(day).hours; left != 0; left &= left - 1 {
				hours = append(hours, visitorHour{f.firstHourOf(day) + int64(bits.TrailingZeros32(left)), s.key})
			}
		}
		if s.knownEvents() > explore.MaxVisitorDayEvents {
			limit = " ORDER BY ts, id LIMIT " + strconv.Itoa(explore.MaxVisitorDayEvents) + " BY visitor, " + quarterOfEvent
		}
	}
	q, read, ids := f.query(), dayEvents{}, map[string]bool{}
	err := q.sharded(ctx, "SELECT visitor, "+wholeEvent+" FROM $events FINAL WHERE "+and(q.ofSite(f.site.ID), q.inHours(hours), "NOT is_bot")+limit,
		func(r *wire.Reader) {
			key, e := dayKey{visitor: r.Uint(8)}, &event.Event{}
			readEvent(r, eventFields, e)
			key.day, ids[e.VisitorID] = f.dayOf(e.At), true
			if read[key] = append(read[key], e); len(read[key]) == 2*explore.MaxVisitorDayEvents {
				read[key] = earliest(read[key])
			}
		})
	if err != nil {
		return nil, err
	}
	suppressed, err := erasure.Suppressed(ctx, f.tx, f.key, f.site.ID, slices.Collect(maps.Keys(ids)))
	for key, events := range read {
		if read[key] = earliest(events); suppressed[events[0].VisitorID] {
			delete(read, key)
		}
	}
	return read, err
}

// earliest returns those of a visitor's events on one day that count.
func earliest(events []*event.Event) []*event.Event {
	if len(events) <= explore.MaxVisitorDayEvents {
		return events
	}
	slices.SortFunc(events, func(a, b *event.Event) int { return cmp.Or(a.At.Compare(b.At), a.ID.Compare(b.ID)) })
	return events[:explore.MaxVisitorDayEvents]
}

func (d dayEvents) of(s stretch) (events []*event.Event) {
	for _, day := range s.all {
		events = append(events, d[dayKey{s.key, day}]...)
	}
	return events
}

func (f *folding) foldBatch(ctx context.Context, batch []stretch) error {
	if len(batch) == 0 {
		return nil
	}
	read, err := f.readEvents(ctx, batch)
	if err != nil {
		return err
	}
	pages := tally.NewFold()
	for _, s := range batch {
		for _, day := range s.all {
			for _, e := range read[dayKey{s.key, day}] {
				pages.Add(day, e)
			}
		}
	}
	summaries := f.summariesOf(pages)
	for _, whole := range batch {
		parts := []stretch{whole}
		if len(read.of(whole)) > explore.MaxStretchEvents(len(whole.all)) {
			parts = whole.apart()
		}
		for _, s := range parts {
			if events := read.of(s); len(events) > 0 {
				f.addRows(s, f.folder.Fold(events, s.viewDays), read, summaries)
			}
		}
	}
	if f.addFacts(pages.Facts); len(f.rows.Rows) < flushBytes {
		return nil
	}
	return f.flush(ctx)
}
