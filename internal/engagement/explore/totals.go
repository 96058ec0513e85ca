package explore

import (
	"cmp"
	"context"
	"slices"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/daycolumn"
	"github.com/dogear/dogear/internal/workspace/site"
)

// How many values of a dimension a day's totals keep apart.
const (
	KeptPages  = 10_000
	keptValues = 1000
	// freezeBytes holds about 100,000 values in each of two workers. On a day with more, those that come later count as Other however busy they are.
	freezeBytes = 64 << 20
)

func roomFor(name Name) int {
	if name == Page {
		return KeptPages
	}
	return keptValues
}

const valueColumn = "value"

// Total is the sums of one value on one day. It says nothing of any visitor.
type Total struct {
	Day calendar.Day
	// Value is NoValue for the events that have none.
	Value string
	Sums  [Times]int64
	Times content.Histogram
	// Held are the sums that were kept.
	Held SumSet
}

// Add adds to a sum, which t then holds.
func (t *Total) Add(sum Sum, count int64) { t.Sums[sum], t.Held = t.Sums[sum]+count, t.Held|SetOf(sum) }

// NoValue is the Value of the total of the events that have none, and of a whole site's.
const NoValue = none

// Freeze gives fn one day's totals for the site, under the name "", and for each dimension that history keeps.
func Freeze(ctx context.Context, s *site.Site, day calendar.Day, store Store, fn func(Name, daycolumn.Packed) error) error {
	return freeze(ctx, s, day, store, func(Name) bool { return true }, fn)
}

func freeze(ctx context.Context, s *site.Site, day calendar.Day, store Store, wanted func(Name) bool, fn func(Name, daycolumn.Packed) error) error {
	groupings := []Grouping{{Sums: AllSums}}
	for _, d := range Dimensions {
		if !wanted(d.Name) {
			continue
		}
		if d.InHistory() && d.Kind != OfTime {
			groupings = append(groupings, Grouping{By: []Name{d.Name}, Sums: AllSums})
		}
		if d.several {
			groupings = append(groupings, Grouping{By: []Name{d.together()}, Sums: AllSums})
		}
	}
	// A pass for each, so that only one's values are held at once.
	for _, g := range groupings {
		pass := Pass{Selection: Selection{Range: calendar.Range{From: day, To: day}}, Groupings: []Grouping{g}, MaxBytes: freezeBytes, freezing: true}
		tables, err := newScan(s, pass).run(ctx, store)
		if err != nil {
			return err
		}
		t, name := tables[0], Name("")
		if len(g.By) > 0 {
			t, name = busiest(t, g), g.By[0]
		}
		if err := fn(name, packTotals(t)); err != nil {
			return err
		}
	}
	return nil
}

// busiest returns a table of the values of t that have the most visitors, with the rest as Other.
func busiest(t *Table, g Grouping) *Table {
	room, values := roomFor(g.By[0]), t.levels[0].texts
	order := make([]int, t.Len())
	for group := range order {
		order[group] = group
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(t.sums[Visitors][b], t.sums[Visitors][a]), cmp.Compare(t.sums[Views][b], t.sums[Views][a]),
			cmp.Compare(values[a], values[b]))
	})
	kept := newTable(t.site, t.days, g)
	for _, group := range order {
		kept.full = room == 0
		kept.addGroup(kept.Group(t.Keys(group)), t, group)
		if values[group] != none && values[group] != Other {
			room = max(room-1, 0)
		}
	}
	return kept
}

func packTotals(t *Table) (packed daycolumn.Packed) {
	values, places, histograms := []string{NoValue}, make([]uint32, t.Len()), make([]string, t.Len())
	if len(t.levels) > 0 {
		values = t.levels[0].texts
	}
	for group := range places {
		places[group] = uint32(group)
	}
	daycolumn.Pack(&packed, valueColumn, places, values)
	if t.needs.has(Times) {
		for group := range histograms {
			histograms[group] = string(t.times[group].histogram())
		}
		daycolumn.Pack(&packed, sums[Times].name, places, histograms)
	}
	numbers := make([]uint64, t.Len())
	for sum := range t.needs.numbers() {
		for group, number := range t.sums[sum] {
			numbers[group] = uint64(number)
		}
		daycolumn.Pack(&packed, sums[sum].name, numbers, nil)
	}
	return packed
}

// TotalsReader decodes what Freeze gave, and keeps its memory from one day to the next.
type TotalsReader struct {
	// only, unless it is nil, has the values that are wanted.
	only    []string
	values  daycolumn.Column[uint64]
	columns [len(sums)]daycolumn.Column[uint64]
}

// Read gives fn each total of one day, with those of the wanted sums that there were when it was frozen.
func (r *TotalsReader) Read(day calendar.Day, packed *daycolumn.Packed, wanted SumSet, fn func(*Total)) error {
	r.values.Reset()
	if err := r.values.Append(packed.Column(valueColumn)); err != nil {
		return err
	}
	total := Total{Day: day}
	for sum := range Sum(len(sums)) {
		encoded := packed.Column(sums[sum].name)
		if r.columns[sum].Reset(); !wanted.has(sum) || encoded == nil {
			continue
		}
		if err := r.columns[sum].Append(encoded); err != nil || len(r.columns[sum].Values) != len(r.values.Values) {
			return daycolumn.ErrDamaged
		}
		total.Held |= SetOf(sum)
	}
	for row, value := range r.values.Values {
		label := r.values.Label(value)
		if r.only != nil && !slices.Contains(r.only, string(label)) {
			continue
		}
		total.Value = string(label)
		for sum := range total.Held.numbers() {
			total.Sums[sum] = int64(r.columns[sum].Values[row])
		}
		if histograms := &r.columns[Times]; total.Held.has(Times) {
			total.Times = histograms.Label(histograms.Values[row])
		}
		fn(&total)
	}
	return nil
}
