package explore

import "slices"

// mask is some of the events that a row stands for.
type mask uint8

const (
	own mask = 1 << iota
	// follower is the events of HasFollower.
	follower
	both = own | follower
)

// maxRemembered is how many labels a condition or a grouping remembers the outcome for. It then starts afresh.
const maxRemembered = 5000

// filter is a condition in one worker.
type filter struct {
	*Condition
	dimension *Dimension
	fits      func([]string) bool
	known     map[string]mask
	and       []filter
}

func newFilter(c *Condition) filter {
	f := filter{Condition: c, dimension: c.Tests(), fits: c.Fitter(), known: map[string]mask{}}
	for i := range c.And {
		f.and = append(f.and, newFilter(&c.And[i]))
	}
	return f
}

// ofWholeSpans reports whether c keeps or drops each span whole, whatever else the visitor did.
func (c *filter) ofWholeSpans() bool { return c.dimension.field().PerRun && c.ofOneValue() }

// filter sorts the batch, and leaves of it the spans, and in keep the events of each row, that pass every condition.
func (w *worker) filter() error {
	// Spans are dropped before all else, unless a condition has to see the rest of a session or a visitor.
	var byRow []*filter
	for i := range w.conditions {
		if c := &w.conditions[i]; w.scoped || !c.ofWholeSpans() {
			byRow = append(byRow, c)
		} else if err := w.dropSpans(c); err != nil {
			return err
		}
	}
	// Only such a condition needs them sorted first. Otherwise there are fewer to sort afterwards.
	if w.scoped {
		w.sortSpans()
	} else {
		defer w.sortSpans()
	}
	if w.masked = len(byRow) > 0 || w.scoped || !w.Until.IsZero(); !w.masked {
		return nil
	}
	if err := w.findPresent(); err != nil {
		return err
	}
	w.keep = append(w.keep[:0], w.present...)
	if err := w.keepFitting(byRow, true); err != nil {
		return err
	}
	copy(w.present, w.keep)
	if err := w.keepFitting(byRow, false); err != nil {
		return err
	}
	if len(byRow) > 0 && !w.scoped {
		w.dropUnkeptSpans()
	}
	return nil
}

// keepFitting applies the conditions that are fences, or those that are not.
func (w *worker) keepFitting(conditions []*filter, fences bool) error {
	for _, c := range conditions {
		if c.Fence != fences {
			continue
		}
		if err := w.findFitting(c); err != nil {
			return err
		}
		intersect(w.keep, w.fit, c.Negative())
	}
	return nil
}

func (w *worker) sortSpans() {
	if w.batch.SortByVisitor(); w.scoped || w.needsSessions() {
		w.batch.SortBySession()
	}
}

func (w *worker) dropUnkeptSpans() {
	order, count := w.batch.Order, uint32(0)
	for _, span := range order {
		start, end := w.batch.RowsOf(span)
		var kept mask
		for _, events := range w.keep[start:end] {
			kept |= events
		}
		order[count] = span
		count += one(kept != 0)
	}
	w.batch.Order = order[:count]
}

func (w *worker) dropSpans(c *filter) error {
	values, err := w.testLabels(c)
	if err != nil {
		return err
	}
	order, fits, count, flip := w.batch.Order, w.byLabel, 0, int32(0)
	if c.Negative() {
		flip = 1
	}
	// Each is copied, and counted only if it passes: that takes no branch.
	for _, span := range order {
		order[count] = span
		count += int(fits[values[span]]&1 ^ flip)
	}
	w.batch.Order = order[:count]
	return nil
}

// findPresent sets present to the events that lie in the range.
func (w *worker) findPresent() error {
	w.present = resize(w.present, w.batch.Rows)
	for row, stored := range w.flags.Values {
		w.present[row] = own | mask(Flags(stored)&HasFollower/HasFollower)*follower
	}
	if w.Until.IsZero() {
		return nil
	}
	if err := w.batch.Read(timeField, &w.column); err != nil {
		return err
	}
	until := w.Until.Sub(w.Range.To.Start(w.site.Zone)).Milliseconds()
	for _, span := range w.batch.Order {
		for row, end := w.batch.RowsOf(span); w.batch.Spans[span].Day() == w.Range.To && row < end; row++ {
			if int64(w.column.Values[row]) > until {
				w.present[row] = 0
			}
		}
	}
	return nil
}

// findFitting sets fit to the events that fit c, as if it were positive, and all that it has under And; or to those of their sessions or visitors.
func (w *worker) findFitting(c *filter) (err error) {
	w.fit, err = w.test(c, w.fit)
	for i := 0; err == nil && i < len(c.and); i++ {
		if w.more, err = w.test(&c.and[i], w.more); err == nil {
			intersect(w.fit, w.more, c.and[i].Negative())
		}
	}
	if err == nil && c.Scope != EventScope {
		w.spread(c.Scope)
	}
	return err
}

// test returns, in buffer, the events that have a value which fits one of c's.
func (w *worker) test(c *filter, buffer []mask) ([]mask, error) {
	values, err := w.testLabels(c)
	if err != nil {
		return nil, err
	}
	fit, fits := resize(buffer, w.batch.Rows), w.byLabel
	if !c.dimension.field().PerRun {
		for row, value := range values {
			fit[row] = mask(fits[value])
		}
		return fit, nil
	}
	for _, span := range w.batch.Order {
		for row, end := w.batch.RowsOf(span); row < end; row++ {
			fit[row] = mask(fits[values[span]])
		}
	}
	return fit, nil
}

// testLabels returns the values of c's column, and sets byLabel to the mask that fits for each.
func (w *worker) testLabels(c *filter) ([]uint32, error) {
	labels, err := w.read(c.dimension)
	if err != nil {
		return nil, err
	}
	w.byLabel = resize(w.byLabel, labels.Labels())
	for value := range w.byLabel {
		w.byLabel[value] = int32(w.testLabel(c, labels.Label(uint32(value))))
	}
	return labels.Values, nil
}

func (w *worker) testLabel(c *filter, label []byte) mask {
	fit, known := c.known[string(label)]
	if known {
		return fit
	}
	if c.fits(c.dimension.values(w.site, string(label))) {
		if fit = own; c.dimension.OfEveryEvent() {
			fit = both
		}
	}
	if len(c.known) == maxRemembered {
		clear(c.known)
	}
	c.known[string(label)] = fit
	return fit
}

// spread makes all the events of a session or visitor fit if one of them does, and none otherwise.
func (w *worker) spread(scope Scope) {
	for spans := w.batch.Order; len(spans) > 0; {
		first := w.batch.Spans[spans[0]]
		count := slices.IndexFunc(spans, func(span uint32) bool {
			return w.batch.Spans[span].Visitor != first.Visitor || (scope == SessionScope && w.batch.Spans[span].Session != first.Session)
		})
		if count < 0 {
			count = len(spans)
		}
		var fit mask
		for _, span := range spans[:count] {
			for row, end := w.batch.RowsOf(span); row < end; row++ {
				fit |= w.fit[row] & w.present[row]
			}
		}
		if fit != 0 {
			fit = both
		}
		for _, span := range spans[:count] {
			for row, end := w.batch.RowsOf(span); row < end; row++ {
				w.fit[row] = fit
			}
		}
		spans = spans[count:]
	}
}

// intersect leaves in masks only the events that are in others or, if negated, those that are not.
func intersect(masks, others []mask, negated bool) {
	var flip mask
	if negated {
		flip = both
	}
	for row, other := range others[:len(masks)] {
		masks[row] &= other ^ flip
	}
}
