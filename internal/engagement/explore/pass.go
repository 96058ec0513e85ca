package explore

import (
	"context"
	"slices"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/daycolumn"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/site"
)

// maxDaysByHour bounds the quiet rows of a range that reaches far into the future.
const maxDaysByHour = 120

// Selection is the events that a question is about.
type Selection struct {
	Range calendar.Range
	Where []Condition
	// Goal, unless it is nil, is the only one whose events are conversions.
	Goal *string
}

// Grouping asks for one table.
type Grouping struct {
	By   []Name
	Sums SumSet
}

// Pass is one reading of a selection, which fills any number of tables.
type Pass struct {
	Selection
	Groupings []Grouping
	// ListsKept asks for Result.Kept, and ListsPages for Result.Pages.
	ListsKept, ListsPages bool
	// WithImported adds the totals that were imported from other products.
	WithImported bool
	// Until, unless it is zero, leaves out the later events of the range's last day.
	Until time.Time
	// Horizon is the first day that still has its rows. A range that starts earlier is read a day at a time.
	Horizon calendar.Day
	// MaxBytes is about the most that the tables may hold. 0 is no limit.
	MaxBytes int64

	// freezing keeps the events that have no value, and counts what MaxBytes has no room for as Other.
	freezing bool
}

// Result is the table of each of a pass's groupings.
type Result struct {
	Tables []*Table
	Kept   KeptEvents
	Pages  Pages
	// Imported is nil if the range has no imported day.
	Imported *Imported
	// Exact is false if the range starts before the horizon or has an imported day, or some of its events have yet to be folded again.
	Exact bool
}

// Store is one site's stored rows and totals, as they are at one moment.
type Store interface {
	// Rows are those of the days from FrozenBefore on.
	Rows() Rows
	// FrozenBefore returns the first day that has rows and not totals.
	FrozenBefore() calendar.Day
	// Totals gives fn the day totals of a dimension, or of the site if that is "". Only those sums need be set.
	Totals(ctx context.Context, of Name, days calendar.Range, sums SumSet, fn func(*Total)) error
	// Packed gives fn what was saved under a name for each of those days.
	Packed(ctx context.Context, name Name, days calendar.Range, fn func(calendar.Day, *daycolumn.Packed) error) error
	// ImportedDays returns the format of each imported day. One with the site's own visitors is not among them.
	ImportedDays(ctx context.Context, days calendar.Range) (map[calendar.Day]string, error)
	// Imported gives fn some parts of the imported totals that have a name, in no order.
	Imported(ctx context.Context, name Name, days calendar.Range, parts []int16, fn func(calendar.Day, *daycolumn.Packed) error) error
	// Pages gives fn the facts of each page that has some, in the order of the pageviews that gave them.
	Pages(ctx context.Context, fn func(host, path string, facts event.EncodedPage) error) error
	// Visitors returns from the ledger the distinct visitors of some pages or content types, or of the site as the value "".
	Visitors(ctx context.Context, of Name, values []string, days calendar.Range) (map[string]int64, error)
}

// Check refuses what cannot be asked of a selection. field is the argument that gave its range.
func (s *Selection) Check(field string, by []Name, horizon calendar.Day) error {
	if len(by) > MaxDimensions {
		return fault.Invalid("by: %d dimensions is over the limit of %d", len(by), MaxDimensions)
	}
	for i, name := range by {
		switch d := Find(name); {
		case d == nil:
			return fault.Invalid("by: there is no %.40q", name)
		case name == Property:
			return fault.Invalid("%s", propertyAdvice)
		case slices.Contains(by[:i], name):
			return fault.Invalid("by: %s is there twice", name)
		case d.Stored().Name == "HOUR" && s.Range.From >= horizon && s.Range.Days() > maxDaysByHour:
			return fault.Invalid("%s: by %s it can hold at most %d days", field, name, maxDaysByHour)
		}
	}
	if s.Goal != nil && invalidValue(*s.Goal) {
		return fault.Invalid("goal: must be a goal's name, with no control characters")
	}
	if err := CheckConditions(s.Where); err != nil || s.Range.From >= horizon {
		return err
	}
	if _, obstacle := s.historyDimension(by); obstacle != "" {
		return fault.Invalid("%s: days before %s keep only their totals, which cannot give %s: start on %[2]s or later", field, horizon, obstacle)
	}
	return nil
}

// Run fills a pass's tables from a store.
func Run(ctx context.Context, s *site.Site, pass Pass, store Store) (*Result, error) {
	pass.Horizon = max(pass.Horizon, store.FrozenBefore())
	for _, g := range pass.Groupings {
		if err := pass.Check("range", g.By, pass.Horizon); err != nil {
			return nil, err
		}
	}
	sc := newScan(s, pass)
	tables, err := sc.run(ctx, store)
	if err == nil && sc.byDay {
		err = sc.addHistory(ctx, store, tables)
	}
	var imported *Imported
	if err == nil && pass.WithImported {
		imported, err = sc.addImported(ctx, store, tables)
	}
	if err != nil {
		return nil, err
	}
	for _, t := range tables {
		t.addQuietRows()
	}
	return &Result{Tables: tables, Kept: sc.keptEvents, Pages: sc.site.pages, Imported: imported, Exact: !sc.byDay && imported == nil}, nil
}
