package postgres

import (
	"context"
	"maps"
	"slices"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/tally"
)

// visitorDay is one day of one visitor.
type visitorDay struct {
	visitorID string
	day       calendar.Day
}

// dayEvents has human events by visitor and day.
type dayEvents map[visitorDay][]*event.Event

func (d dayEvents) add(day calendar.Day, e *event.Event) {
	key := visitorDay{e.VisitorID, day}
	d[key] = append(d[key], e)
}

// changedVisitor is one whose events have been counted again on some days.
type changedVisitor struct {
	id      string
	days    []calendar.Day
	outline explore.Outline
}

// outlineOf takes all of a visitor's session pages, sorted, as they were and are.
func outlineOf(before, after []tally.SessionPage) explore.Outline {
	outline := explore.Outline{OldViewDays: tally.ViewDays(before), ViewDays: tally.ViewDays(after)}
	for _, pages := range [][]tally.SessionPage{before, after} {
		outline.SessionDays = append(outline.SessionDays, tally.TiedDays(pages)...)
	}
	return outline
}

// stretch is days of one visitor that are folded together.
type stretch struct {
	*changedVisitor
	number int64
	// all are its days, due those whose rows are known to be outdated, and unread those whose events are not at hand.
	all, due, unread []calendar.Day
}

// refolding brings day_parts up to date with a recount.
type refolding struct {
	*rollup
	folder *explore.Folder
	// counted has the events that the recount read: all those of the changed days.
	counted dayEvents
	sheets  *explore.Sheets
	rows    int
	hasRead bool
}

// refold follows a recount of these visitors. What it has no time for, it adds to r.unfinished.
func (r *rollup) refold(ctx context.Context, visitors []changedVisitor, counted dayEvents) error {
	stretches, err := r.stretchesOf(ctx, visitors)
	if err != nil {
		return err
	}
	f := &refolding{rollup: r, folder: explore.NewFolder(r.site), counted: counted, sheets: explore.NewSheets(r.site.Zone)}
	var needReading []stretch
	for _, s := range stretches {
		if len(s.unread) > 0 {
			needReading = append(needReading, s)
		} else if err := f.fold(ctx, s, nil); err != nil {
			return err
		}
	}
	if err := f.readAndFold(ctx, needReading); err != nil {
		return err
	}
	return f.write(ctx)
}

// stretchesOf also gives numbers to the visitors who have none.
func (r *rollup) stretchesOf(ctx context.Context, visitors []changedVisitor) (stretches []stretch, err error) {
	rows, err := r.tx.VisitorNumberList(ctx, column(visitors, func(v *changedVisitor) string { return v.id }), r.site.ID)
	if err != nil {
		return nil, err
	}
	numbers, save := make(map[string]db.VisitorNumberListRow, len(rows)), db.VisitorNumberSaveParams{SiteID: r.site.ID}
	for _, row := range rows {
		numbers[row.VisitorID] = row
	}
	for i := range visitors {
		v := &visitors[i]
		saved, known := numbers[v.id]
		if !known && r.erasing {
			continue
		} else if !known {
			saved.Number, r.state.NextVisitor = r.state.NextVisitor, r.state.NextVisitor+1
		}
		if r.erasing {
			// Their other days are about to go too.
			v.outline = explore.Outline{}
		}
		due, lastDay := v.outline.Due(v.days), saved.LastDay
		for _, days := range v.outline.Stretches(due, r.horizon()) {
			s := stretch{changedVisitor: v, number: saved.Number, all: days}
			for _, day := range days {
				if slices.Contains(due, day) {
					s.due = append(s.due, day)
				}
				if !slices.Contains(v.days, day) {
					s.unread = append(s.unread, day)
				}
			}
			stretches, lastDay = append(stretches, s), max(lastDay, days[len(days)-1])
		}
		if lastDay > saved.LastDay {
			save.VisitorIds, save.Numbers = append(save.VisitorIds, v.id), append(save.Numbers, saved.Number)
			save.LastDays = append(save.LastDays, lastDay)
		}
	}
	return stretches, r.tx.VisitorNumberSave(ctx, save)
}

// readAndFold reads the events of as many stretches at once as one may have.
func (f *refolding) readAndFold(ctx context.Context, stretches []stretch) error {
	if len(stretches) == 0 {
		return nil
	}
	if f.hasRead && !f.hasTime() {
		for _, s := range stretches {
			for _, day := range s.due {
				f.unfinished.Add(s.id, day)
			}
		}
		return nil
	}
	read, fits, err := f.readUnread(ctx, stretches)
	switch half := len(stretches) / 2; {
	case err != nil:
		return err
	case !fits && half > 0:
		if err := f.readAndFold(ctx, stretches[:half]); err != nil {
			return err
		}
		return f.readAndFold(ctx, stretches[half:])
	case !fits:
		f.hasRead = true
		return f.foldDaysApart(ctx, stretches[0])
	}
	f.hasRead = true
	for i := 0; err == nil && i < len(stretches); i++ {
		err = f.fold(ctx, stretches[i], read)
	}
	return err
}

func (f *refolding) readUnread(ctx context.Context, stretches []stretch) (read dayEvents, fits bool, err error) {
	byDay := map[calendar.Day][]string{}
	for _, s := range stretches {
		for _, day := range s.unread {
			byDay[day] = append(byDay[day], s.id)
		}
	}
	read, most := dayEvents{}, explore.MaxVisitorDayEvents
	if len(stretches) == 1 {
		most = explore.MaxStretchEvents(len(stretches[0].all))
	}
	fits, err = f.eachEvent(ctx, byDay, int32(most+1), read.add)
	return read, fits, err
}

func (f *refolding) fold(ctx context.Context, s stretch, read dayEvents) error {
	var events []*event.Event
	for _, day := range s.all {
		events = append(append(events, f.counted[visitorDay{s.id, day}]...), read[visitorDay{s.id, day}]...)
	}
	if len(events) > explore.MaxStretchEvents(len(s.all)) {
		return f.foldDaysApart(ctx, s)
	}
	return f.add(ctx, s, s.all, events)
}

// foldDaysApart is for a stretch with too many events, such as a monitor's one endless session.
// It redoes only the days that are due, each as if its sessions began and ended on it.
func (f *refolding) foldDaysApart(ctx context.Context, s stretch) error {
	for _, day := range s.due {
		events := f.counted[visitorDay{s.id, day}]
		if slices.Contains(s.unread, day) {
			var err error
			if events, err = f.firstEvents(ctx, s.id, day); err != nil {
				return err
			}
		}
		if err := f.add(ctx, s, []calendar.Day{day}, events); err != nil {
			return err
		}
	}
	return nil
}

func (f *refolding) add(ctx context.Context, s stretch, days []calendar.Day, events []*event.Event) error {
	rows := f.folder.Fold(events, s.outline.ViewDays)
	f.sheets.Add(s.number, days, rows)
	if f.rows += len(rows); f.rows < batchRows {
		return nil
	}
	return f.write(ctx)
}

func (f *refolding) write(ctx context.Context) error {
	visits := f.sheets.Visits()
	f.sheets, f.rows = explore.NewSheets(f.site.Zone), 0
	w := partWriter{tx: f.tx, siteID: f.site.ID}
	for _, day := range slices.Sorted(maps.Keys(visits)) {
		if err := w.replace(ctx, day, visits[day]); err != nil {
			return err
		}
	}
	return w.flush(ctx)
}
