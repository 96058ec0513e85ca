package explore

import (
	"context"
	"maps"
	"slices"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/daycolumn"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/workspace/site"
)

// looseRows is how many rows a LooseDay holds before it compresses them.
const looseRows = 16_000

// LooseDay gives the day totals of events that no store holds, as Freeze would if one did. It is not for concurrent use.
type LooseDay struct {
	site   *site.Site
	day    calendar.Day
	folder *Folder
	sheets *Sheets
	// visitors counts those that were added, and rows those in sheets.
	visitors int64
	rows     int
	parts    []daycolumn.Part
	// facts has those of the latest pageview that gave any, by address.
	facts map[string]*event.Event
}

// NewLooseDay returns a day with no events.
func NewLooseDay(s *site.Site, day calendar.Day) *LooseDay {
	return &LooseDay{site: s, day: day, folder: NewFolder(s), sheets: NewSheets(s.Zone), facts: map[string]*event.Event{}}
}

// Add takes what Fold does, once for each visitor. Events of other days only complete the day's sessions.
func (d *LooseDay) Add(events []*event.Event, viewDays []calendar.Day) {
	rows := slices.DeleteFunc(d.folder.Fold(events, viewDays), func(row Row) bool { return row.Day != d.day })
	for _, e := range events {
		if latest := d.facts[e.Host+e.Path]; e.Page != "" && (latest == nil || e.At.After(latest.At)) {
			d.facts[e.Host+e.Path] = &event.Event{At: e.At, Host: e.Host, Path: e.Path, Page: e.Page}
		}
	}
	d.sheets.Add(d.visitors, []calendar.Day{d.day}, rows)
	d.visitors, d.rows = d.visitors+1, d.rows+len(rows)
	if d.rows >= looseRows || d.visitors == daycolumn.BlockOf(d.visitors) {
		d.compress()
	}
}

func (d *LooseDay) compress() {
	d.parts = append(d.parts, daycolumn.Encode(d.sheets.Visits()[d.day])...)
	d.sheets, d.rows = NewSheets(d.site.Zone), 0
}

// Totals gives fn each total, with some sums, of the site and of the dimensions that are wanted.
func (d *LooseDay) Totals(ctx context.Context, wanted func(Name) bool, some SumSet, fn func(Name, *Total)) error {
	d.compress()
	var reader TotalsReader
	return freeze(ctx, d.site, d.day, looseStore{day: d}, wanted, func(of Name, packed daycolumn.Packed) error {
		return reader.Read(d.day, &packed, some, func(total *Total) { fn(of, total) })
	})
}

// looseStore has the methods of a Store that a scan of rows calls.
type looseStore struct {
	Store
	day *LooseDay
}

func (s looseStore) FrozenBefore() calendar.Day { return s.day.day }

func (s looseStore) Rows() Rows { return Scanned(s.slices) }

func (s looseStore) slices(_ context.Context, _ calendar.Range, names []string, fn func(*daycolumn.Slice) error) error {
	listed := make([]daycolumn.Listed, len(s.day.parts))
	for i, part := range s.day.parts {
		listed[i] = daycolumn.Listed{Day: s.day.day, FirstVisitor: part.FirstVisitor, LastVisitor: part.LastVisitor, Rows: part.Rows}
		for _, name := range names {
			listed[i].Columns = append(listed[i].Columns, part.Column(name))
		}
	}
	for _, slice := range daycolumn.Slices(listed) {
		if err := fn(&slice); err != nil {
			return err
		}
	}
	return nil
}

func (s looseStore) Pages(_ context.Context, fn func(host, path string, facts event.EncodedPage) error) error {
	for _, e := range slices.SortedFunc(maps.Values(s.day.facts), func(a, b *event.Event) int { return a.At.Compare(b.At) }) {
		if err := fn(e.Host, e.Path, e.Page); err != nil {
			return err
		}
	}
	return nil
}
