package explore

import (
	"iter"
	"slices"

	"github.com/dogear/dogear/internal/calendar"
)

// gatherTimelines is gather for a reader that follows visitors through time. It lists the kept rows that wanted
// accepts, each visitor's in order of time and then id, and returns their Unix milliseconds. The scan must read timeField.
func (w *worker) gatherTimelines(wanted func(row uint32) bool) (ms []int64, err error) {
	w.sortByTime()
	k, last := &w.kept, -1
	k.resize(0)
	for _, run := range w.batch.Order {
		for row, end := w.batch.RowsOf(run); row < end; row++ {
			if !wanted(row) || (w.masked && w.keep[row]&own == 0) {
				continue
			}
			if visitor := int(w.batch.Spans[run].Visitor); visitor != last {
				w.visitor, last = w.visitor+1, visitor
			}
			k.rows, k.runs = append(k.rows, row), append(k.runs, run)
			k.visitors, k.flags = append(k.visitors, w.visitor), append(k.flags, Flags(w.flags.Values[row]))
		}
	}
	k.sessions, k.seconds, w.ms = resize(k.sessions, len(k.rows)), resize(k.seconds, len(k.rows)), resize(w.ms, len(k.rows))
	if err := w.batch.Read(timeField, &w.column); err != nil {
		return nil, err
	}
	for i, row := range k.rows {
		w.ms[i] = w.startOf(w.dayAt(i)) + int64(w.column.Values[row])
	}
	return w.ms, nil
}

// sortByTime puts each visitor's spans in order of time again, if filter has sorted them by session.
func (w *worker) sortByTime() {
	if w.scoped || w.needsSessions() {
		slices.Sort(w.batch.Order)
		w.batch.SortByVisitor()
	}
}

// dayAt returns the day of a kept row.
func (w *worker) dayAt(kept int) calendar.Day { return w.batch.Spans[w.kept.runs[kept]].Day() }

// startOf returns the Unix millisecond at which a day of the range begins.
func (w *worker) startOf(day calendar.Day) int64 {
	at := int(day - w.Range.From)
	if at >= len(w.dayStarts) {
		w.dayStarts = append(w.dayStarts, make([]int64, at+1-len(w.dayStarts))...)
	}
	if w.dayStarts[at] == 0 {
		w.dayStarts[at] = day.Start(w.site.Zone).UnixMilli()
	}
	return w.dayStarts[at]
}

// eachVisitor yields the first of each visitor's rows, and the one after their last.
func (k *keptRows) eachVisitor() iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start, end := 0, 0; start < len(k.rows); start = end {
			for end < len(k.rows) && k.visitors[end] == k.visitors[start] {
				end++
			}
			if !yield(start, end) {
				return
			}
		}
	}
}
