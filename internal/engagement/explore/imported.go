package explore

import (
	"context"
	"maps"
	"slices"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/daycolumn"
)

// Imported describes the days of a range whose totals came from other products.
type Imported struct {
	// From is the first and To the last. Days counts them, and is less than they span if others lie between.
	From, To calendar.Day
	Days     int
	Formats  []string
}

// ImportedOf describes what Store.ImportedDays returned. With no day, that is nil.
func ImportedOf(formats map[calendar.Day]string) *Imported {
	if len(formats) == 0 {
		return nil
	}
	days := slices.Sorted(maps.Keys(formats))
	return &Imported{From: days[0], To: days[len(days)-1], Days: len(days), Formats: slices.Compact(slices.Sorted(maps.Values(formats)))}
}

// addImported adds the imported days to tables that hold the site's own.
func (sc *scan) addImported(ctx context.Context, store Store, tables []*Table) (*Imported, error) {
	formats, err := store.ImportedDays(ctx, sc.Range)
	if err != nil || len(formats) == 0 {
		return nil, err
	}
	imported, days := ImportedOf(formats), slices.Collect(maps.Keys(formats))
	for i, t := range tables {
		h := importing{sc.newHistory(store, t, calendar.Range{From: imported.From, To: imported.To}), formats}
		h.importing = true
		if err := h.fill(ctx, sc.Groupings[i].By, days); err != nil {
			return nil, err
		}
	}
	return imported, nil
}

// importing adds imported totals to one table.
type importing struct {
	*history
	formats map[calendar.Day]string
}

// heldSums has, for each day with totals, which of the wanted sums they hold.
type heldSums map[calendar.Day]SumSet

func (h importing) fill(ctx context.Context, by []Name, days []calendar.Day) (err error) {
	t, held := h.table, heldSums{}
	of, obstacle := h.historyDimension(by)
	switch {
	case obstacle != "":
	case of != "":
		err = h.addDimension(ctx, of, t.needs, held)
	case h.Goal == nil:
		err = h.addSite(ctx, t.needs, held)
	default:
		if err = h.addSite(ctx, t.needs&^ofConversions, held); err == nil {
			err = h.addDimension(ctx, Goal, t.needs&ofConversions, held)
		}
	}
	if !h.isByWholeDays() {
		t.LeftOut = len(days)
		return nil
	}
	byTimeAlone := !slices.ContainsFunc(t.levels, func(l level) bool { return l.Kind != OfTime })
	for _, day := range days {
		switch sums, has := held[day]; {
		case !h.passesOn(day):
		case has:
			if t.unheld[t.periodOf(h.keys)] |= t.needs &^ sums; byTimeAlone {
				t.markImported(t.Group(h.keys))
			}
		default:
			if t.LeftOut++; byTimeAlone {
				t.doubtZeros(t.Group(h.keys))
			}
		}
	}
	return err
}

// isByWholeDays reports whether all that the question says of time can be judged of a day.
func (h importing) isByWholeDays() bool {
	ofHours := func(d *Dimension) bool { return d.Kind == OfTime && !d.InHistory() }
	return !slices.ContainsFunc(h.table.levels, func(l level) bool { return ofHours(l.Dimension) }) &&
		!slices.ContainsFunc(h.Where, func(c Condition) bool { return ofHours(c.Tests()) })
}

func (h importing) addDimension(ctx context.Context, of Name, wanted SumSet, held heldSums) error {
	var reader TotalsReader
	stored := h.storedAs(of)
	if at := slices.IndexFunc(h.Where, func(c Condition) bool { return c.Dimension == of && c.Op == Is }); at >= 0 && stored == of {
		reader.only = h.Where[at].Values
	}
	return h.store.Imported(ctx, stored, h.days, partsOf(reader.only), func(day calendar.Day, packed *daycolumn.Packed) error {
		if h.formats[day] == "" {
			return nil
		}
		sums := wanted & SumsNamed(packed.Names)
		held[day] |= sums
		if err := reader.Read(day, packed, sums, func(total *Total) { h.addIfPasses(of, stored != of, total, sums) }); err != nil {
			return err
		}
		return h.charge(h.table)
	})
}

// addSite takes each sum from the site's own table, or else from the greatest that other tables added up to.
func (h importing) addSite(ctx context.Context, wanted SumSet, held heldSums) error {
	var reader TotalsReader
	totals := make(map[calendar.Day]*Total, len(h.formats))
	for day := range h.formats {
		totals[day] = &Total{Day: day, Value: NoValue}
	}
	for _, name := range []Name{Summed, ""} {
		err := h.store.Imported(ctx, name, h.days, []int16{wholeDay}, func(day calendar.Day, packed *daycolumn.Packed) error {
			return reader.Read(day, packed, wanted, func(read *Total) {
				if total := totals[day]; total != nil {
					total.take(read, name == Summed)
				}
			})
		})
		if err != nil {
			return err
		}
	}
	for day, total := range totals {
		held[day] |= total.Held
		h.addIfPasses("", false, total, total.Held)
	}
	return nil
}

// take replaces t's sums with those that another holds.
func (t *Total) take(other *Total, onlyIfGreater bool) {
	for sum := range other.Held.numbers() {
		if !onlyIfGreater || other.Sums[sum] > t.Sums[sum] {
			t.Sums[sum] = other.Sums[sum]
		}
	}
	if t.Held |= other.Held; other.Held.has(Times) {
		t.Times = slices.Clone(other.Times)
	}
}

// partsOf returns the parts that can hold those values, or with nil any.
func partsOf(values []string) []int16 {
	parts := []int16{wholeDay}
	if values != nil {
		for _, value := range values {
			parts = append(parts, partOf(value))
		}
		return parts
	}
	for part := range int16(importedParts) {
		parts = append(parts, part+1)
	}
	return parts
}

// doubtZeros is for a group that had to leave out a day, on which it may have had what it shows none of.
func (t *Table) doubtZeros(group int) {
	for sum := range t.needs.numbers() {
		if t.sums[sum][group] == 0 {
			t.lacks[group] |= SetOf(sum)
		}
	}
}

func (t *Table) markImported(group int) {
	if missing := group + 1 - len(t.imported); missing > 0 {
		t.imported = append(t.imported, make([]bool, missing)...)
	}
	t.imported[group] = true
}

// IsImported reports whether a group counts imported totals.
func (t *Table) IsImported(group int) bool { return group < len(t.imported) && t.imported[group] }
