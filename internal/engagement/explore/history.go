package explore

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dogear/dogear/internal/calendar"
)

// historyDimension returns the dimension whose day totals can answer, which is "" for the site's, or else what is in the way.
func (s *Selection) historyDimension(by []Name) (only Name, obstacle string) {
	names := slices.Clone(by)
	for _, c := range s.Where {
		if !c.ofOneValue() {
			return "", "a condition with a `scope` or an `and`"
		}
		names = append(names, c.name())
	}
	for _, name := range names {
		switch d := Find(name); {
		case !d.InHistory():
			return "", string(name)
		case d.Kind == OfTime || name == only:
		case only != "":
			return "", fmt.Sprintf("%s together with %s", only, name)
		default:
			only = name
		}
	}
	if s.Goal != nil && only != "" && only != Goal {
		return "", fmt.Sprintf("one goal together with %s", only)
	}
	return only, ""
}

// ofConversions are the sums that a goal narrows.
var ofConversions = SetOf(Conversions, Converters, Cents)

// addHistory adds the frozen days to tables that hold the later ones.
func (sc *scan) addHistory(ctx context.Context, store Store, tables []*Table) error {
	frozen := calendar.Range{From: sc.Range.From, To: min(sc.Range.To, store.FrozenBefore()-1)}
	for i, t := range tables {
		of, _ := sc.historyDimension(sc.Groupings[i].By)
		h := sc.newHistory(store, t, frozen)
		var err error
		if of == "" && sc.Goal != nil {
			if err = h.add(ctx, "", t.needs&^ofConversions); err == nil {
				err = h.add(ctx, Goal, t.needs&ofConversions)
			}
		} else {
			err = h.add(ctx, of, t.needs)
		}
		if err == nil && t.needs.has(Visitors) {
			err = sc.takeLedgerVisitors(ctx, store, t, of)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// history adds day totals to one table.
type history struct {
	*scan
	store   Store
	table   *Table
	days    calendar.Range
	fitters []func([]string) bool

	// day is that of the latest total. keys has its periods, and passes is whether they meet the conditions.
	day    calendar.Day
	keys   []string
	passes bool
	values []string
	// importing says that the totals are imported ones.
	importing bool
}

func (sc *scan) newHistory(store Store, t *Table, days calendar.Range) *history {
	h := &history{scan: sc, store: store, table: t, days: days, fitters: make([]func([]string) bool, len(sc.Where))}
	for i := range sc.Where {
		h.fitters[i] = sc.Where[i].Fitter()
	}
	return h
}

// add adds some sums from the totals of one dimension.
func (h *history) add(ctx context.Context, of Name, wanted SumSet) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	held := map[calendar.Day]bool{}
	stored := h.storedAs(of)
	err := h.store.Totals(ctx, stored, h.days, wanted, func(total *Total) {
		if !held[total.Day] {
			held[total.Day] = true
			if err := h.charge(h.table); err != nil {
				stop(err)
			}
		}
		if ctx.Err() == nil {
			h.addIfPasses(of, stored != of, total, wanted)
		}
	})
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}
	if err != nil || of == "" {
		return err
	}
	// A day that had traffic but kept no totals of this dimension leaves its figures unknown.
	return h.store.Totals(ctx, "", h.days, 0, func(total *Total) {
		if !held[total.Day] && h.passesOn(total.Day) {
			h.markUnheld(wanted)
		}
	})
}

// addIfPasses takes a total of one value, or of several together.
func (h *history) addIfPasses(of Name, together bool, total *Total, wanted SumSet) {
	if h.values = append(h.values[:0], total.Value); together {
		h.values = strings.Split(total.Value, Joint)
	}
	if h.passesOn(total.Day) && h.passesWith(of, h.values) {
		h.addTotal(total, h.values, wanted)
	}
}

// storedAs returns the totals to read for a dimension. Where an event can have several values, the totals of
// single ones would count it twice, or keep it against a condition on another. So those of each combination are kept too.
func (h *history) storedAs(of Name) Name {
	if of == "" || !Find(of).several {
		return of
	}
	own := slices.DeleteFunc(slices.Clone(h.Where), func(c Condition) bool { return c.Dimension != of })
	grouped := slices.ContainsFunc(h.table.levels, func(l level) bool { return l.Name == of })
	switch {
	case h.Goal != nil && (grouped || len(own) > 0):
	case len(own) == 0, !grouped && len(own) == 1 && own[0].Op == Is && len(own[0].Values) == 1:
		return of
	}
	return Find(of).together()
}

func (h *history) markUnheld(wanted SumSet) {
	if t := h.table; slices.ContainsFunc(t.levels, func(l level) bool { return l.Kind != OfTime }) {
		t.unheld[t.periodOf(h.keys)] = AllSums
	} else {
		group := t.Group(h.keys)
		t.lacks[group] |= wanted
	}
}

func (h *history) passesOn(day calendar.Day) bool {
	if day == h.day && h.keys != nil {
		return h.passes
	}
	h.day, h.keys, h.passes = day, make([]string, len(h.table.levels)), true
	for i, l := range h.table.levels {
		if l.Kind == OfTime {
			h.keys[i] = l.values(h.site, day.String())[0]
		}
	}
	for i, c := range h.Where {
		if d := Find(c.Dimension); d.Kind == OfTime && h.fitters[i](d.values(h.site, day.String())) == c.Negative() {
			h.passes = false
		}
	}
	return h.passes
}

func (h *history) passesWith(of Name, values []string) bool {
	for i, c := range h.Where {
		// Other is a row's name, and no text that an event had.
		hasText := values[0] != NoValue && (values[0] != Other || c.Op == Is || c.Op == IsNot)
		if c.Dimension == of && (hasText && h.fitters[i](values)) == c.Negative() {
			return false
		}
	}
	return true
}

// addTotal adds a total to the group of each of its values.
func (h *history) addTotal(total *Total, values []string, wanted SumSet) {
	otherGoal := h.Goal != nil && !slices.Contains(values, *h.Goal)
	at := slices.IndexFunc(h.table.levels, func(l level) bool { return l.Kind != OfTime })
	if at < 0 {
		h.addToGroup(total, wanted, otherGoal)
	}
	for i := 0; at >= 0 && i < len(values) && values[i] != NoValue; i++ {
		h.keys[at] = values[i]
		h.addToGroup(total, wanted, otherGoal)
	}
}

func (h *history) addToGroup(total *Total, wanted SumSet, otherGoal bool) {
	t := h.table
	group := t.Group(h.keys)
	t.lacks[group] |= wanted &^ total.Held
	if h.importing {
		t.markImported(group)
	}
	if otherGoal {
		wanted &^= ofConversions
	}
	t.addTotal(group, total, wanted)
}

func (t *Table) addTotal(group int, total *Total, wanted SumSet) {
	for sum := range (wanted & total.Held).numbers() {
		t.sums[sum][group] += total.Sums[sum]
	}
	if (wanted & total.Held).has(Times) {
		for seconds, views := range total.Times.All() {
			t.bytes += t.times[group].addMany(seconds, views)
		}
	}
}
