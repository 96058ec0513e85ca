package explore

import "slices"

// ruleSet has a bit for each of a matcher's rules. They are fewer than 64, so what a label allows is never 0.
type ruleSet uint64

// matcher finds which of several lists of conditions each pageview and action meets, for goals, funnels and credit.
// It reads a column once, however many rules name it. It is one worker's.
type matcher struct {
	all      ruleSet
	byColumn []columnRules
	// others are the conditions that need more than one column or row.
	others []ruleFilter
}

type ruleFilter struct {
	filter
	rule ruleSet
}

// columnRules are the conditions on one column.
type columnRules struct {
	stored  *Dimension
	rules   ruleSet
	filters []ruleFilter
	known   map[string]ruleSet
}

func newMatcher(rules [][]Condition) *matcher {
	m := &matcher{all: 1<<len(rules) - 1}
	for number, where := range rules {
		for i := range where {
			f := ruleFilter{newFilter(&where[i]), 1 << number}
			if !f.ofOneValue() {
				m.others = append(m.others, f)
				continue
			}
			at := slices.IndexFunc(m.byColumn, func(c columnRules) bool { return c.stored == f.dimension.Stored() })
			if at < 0 {
				at, m.byColumn = len(m.byColumn), append(m.byColumn, columnRules{stored: f.dimension.Stored(), known: map[string]ruleSet{}})
			}
			c := &m.byColumn[at]
			c.rules, c.filters = c.rules|f.rule, append(c.filters, f)
		}
	}
	// A label is judged only if a row still depends on it, and properties cost the most to judge.
	slices.SortStableFunc(m.byColumn, func(a, b columnRules) int {
		return int(one(a.stored.Name == Property)) - int(one(b.stored.Name == Property))
	})
	return m
}

// match sets met to the rules that each row meets, among the rows with one of those flags. A tracked link meets none.
func (w *worker) match(m *matcher, among Flags) error {
	w.met = resize(w.met, w.batch.Rows)
	for row, stored := range w.flags.Values {
		w.met[row] = m.all * ruleSet(one(Flags(stored)&among != 0)&stored&uint32(IsVisit))
	}
	for i := range m.byColumn {
		if err := w.matchColumn(&m.byColumn[i]); err != nil {
			return err
		}
	}
	for i := range m.others {
		f := &m.others[i]
		if err := w.findFitting(&f.filter); err != nil {
			return err
		}
		for row, fit := range w.fit {
			if (fit&own != 0) == f.Negative() {
				w.met[row] &^= f.rule
			}
		}
	}
	return nil
}

func (w *worker) matchColumn(c *columnRules) error {
	labels, err := w.read(c.stored)
	if err != nil {
		return err
	}
	w.metByLabel = resize(w.metByLabel, labels.Labels())
	clear(w.metByLabel)
	met, byLabel := w.met, w.metByLabel
	allowed := func(label uint32) ruleSet {
		if byLabel[label] == 0 {
			byLabel[label] = c.allowedBy(w.site, labels.Label(label))
		}
		return byLabel[label]
	}
	if !c.stored.field().PerRun {
		for row, label := range labels.Values[:len(met)] {
			if met[row]&c.rules != 0 {
				met[row] &= allowed(label)
			}
		}
		return nil
	}
	for _, span := range w.batch.Order {
		rules := allowed(labels.Values[span])
		for row, end := w.batch.RowsOf(span); row < end; row++ {
			met[row] &= rules
		}
	}
	return nil
}

// allowedBy returns the rules that a row with that label may still meet.
func (c *columnRules) allowedBy(lookup *catalog, label []byte) ruleSet {
	allowed, known := c.known[string(label)]
	if known {
		return allowed
	}
	allowed = ^ruleSet(0)
	for i := range c.filters {
		if f := &c.filters[i]; f.fits(f.dimension.values(lookup, string(label))) == f.Negative() {
			allowed &^= f.rule
		}
	}
	if len(c.known) == maxRemembered {
		clear(c.known)
	}
	c.known[string(label)] = allowed
	return allowed
}
