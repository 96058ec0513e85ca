package explore

import (
	"context"
	"fmt"
	"math/bits"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/site"
)

// The limits of a funnel.
const (
	MinSteps         = 2
	MaxSteps         = 8
	MaxWindowHours   = 24 * calendar.MaxRangeDays
	maxStepNameBytes = 200
)

// Step is what an event must fit to take a visitor one step on. With no condition, any pageview or action does.
// Its JSON is stored with saved funnels.
type Step struct {
	Name  *string     `json:"name,omitempty"`
	Where []Condition `json:"where"`
}

// CheckSteps refuses a funnel that cannot be asked.
func CheckSteps(steps []Step, windowHours int) error {
	switch {
	case len(steps) < MinSteps || len(steps) > MaxSteps:
		return fault.Invalid("steps: must be from %d to %d steps", MinSteps, MaxSteps)
	case windowHours < 1 || windowHours > MaxWindowHours:
		return fault.Invalid("windowHours: must be from 1 to %d", MaxWindowHours)
	}
	for i, step := range steps {
		if step.Name != nil && (len(*step.Name) > maxStepNameBytes || invalidValue(*step.Name)) {
			return fault.Invalid("steps[%d].name: must be at most %d bytes, on one line", i, maxStepNameBytes)
		}
		if err := checkConditions(fmt.Sprintf("steps[%d].where", i), step.Where); err != nil {
			return err
		}
	}
	return nil
}

// FunnelPass asks how many visitors took some steps in order, among the kept events of a selection.
type FunnelPass struct {
	Selection
	Steps       []Step
	WindowHours int
	// By is one dimension, or none.
	By []Name
	// MaxBytes is as in Pass.
	MaxBytes int64
}

// Reached has the visitors who reached each step.
type Reached [MaxSteps]int64

func (r *Reached) add(other *Reached) {
	for step, visitors := range other {
		r[step] += visitors
	}
}

// Funnel is the answer to a FunnelPass.
type Funnel struct {
	Reached Reached
	// Groups is by the values of each visitor's first event that fits the first step.
	Groups map[string]*Reached
	Exact  bool
}

// RunFunnel answers a pass, which has been checked, from a store.
func RunFunnel(ctx context.Context, s *site.Site, pass FunnelPass, store Store) (*Funnel, error) {
	sc := newScan(s, Pass{Selection: pass.Selection, Groupings: []Grouping{{By: pass.By}}, MaxBytes: pass.MaxBytes})
	sc.fields = append(sc.fields, timeField)
	for _, step := range pass.Steps {
		sc.useConditions(step.Where)
	}
	if err := sc.prepare(ctx, store); err != nil {
		return nil, err
	}
	funnel, err := store.Rows().funnel(ctx, sc, &pass)
	if err != nil {
		return nil, err
	}
	funnel.Exact = pass.Range.From >= store.FrozenBefore()
	return funnel, nil
}

func (read Scanned) funnel(ctx context.Context, sc *scan, pass *FunnelPass) (*Funnel, error) {
	rules := make([][]Condition, len(pass.Steps))
	for i, step := range pass.Steps {
		rules[i] = step.Where
	}
	var counts []*funnelCount
	_, err := read.each(ctx, sc, func(w *worker) reader {
		window := time.Duration(pass.WindowHours) * time.Hour
		counts = append(counts, &funnelCount{worker: w, steps: newMatcher(rules), windowMs: window.Milliseconds()})
		return counts[len(counts)-1].add
	})
	if err != nil {
		return nil, err
	}
	funnel := &Funnel{Groups: map[string]*Reached{}}
	for _, c := range counts {
		funnel.Reached.add(&c.all)
		for group := range c.groups {
			if key := c.tables[0].Keys(group)[0]; funnel.Groups[key] == nil {
				funnel.Groups[key] = &c.groups[group]
			} else {
				funnel.Groups[key].add(&c.groups[group])
			}
		}
	}
	return funnel, nil
}

// funnelCount is one worker's part of a funnel. Its table only numbers the groups.
type funnelCount struct {
	*worker
	steps    *matcher
	windowMs int64
	all      Reached
	groups   []Reached
	// bySpan has the steps that each span's kept rows fit.
	bySpan []uint8
}

func (c *funnelCount) add() error {
	if err := c.match(c.steps, IsView|IsAction); err != nil {
		return err
	}
	c.findStepsBySpan()
	c.sortByTime()
	if err := c.batch.Read(timeField, &c.column); err != nil {
		return err
	}
	// Of each visitor who starts, the first row that fits the first step is kept, with the steps that they reach as its met.
	k, spans, order, starters, grouped := &c.kept, c.batch.Spans, c.batch.Order, 0, len(c.tables[0].levels) > 0
	k.resize(len(order))
	for start, end := 0, 0; start < len(order); start = end {
		var fitting ruleSet
		for visitor := spans[order[start]].Visitor; end < len(order) && spans[order[end]].Visitor == visitor; end++ {
			fitting |= ruleSet(c.bySpan[order[end]])
		}
		// Most fit no second step, and need no climb.
		possible := fitting &^ (fitting + 1)
		if possible == 0 || (possible == 1 && !grouped) {
			c.all[0] += int64(possible)
			continue
		}
		reached, span, row := c.climb(order[start:end], possible)
		c.all.count(reached)
		c.met[row], k.rows[starters], k.runs[starters], k.flags[starters] = reached, row, span, Flags(c.flags.Values[row])
		starters++
	}
	if k.resize(starters); !grouped {
		return nil
	}
	return c.addGroups()
}

func (c *funnelCount) findStepsBySpan() {
	if c.masked {
		for row, keep := range c.keep {
			c.met[row] *= ruleSet(keep & own)
		}
	}
	c.bySpan = resize(c.bySpan, len(c.batch.Spans)-1)
	for span := range c.bySpan {
		start, end := c.batch.RowsOf(uint32(span))
		var steps ruleSet
		for _, met := range c.met[start:end] {
			steps |= met
		}
		c.bySpan[span] = uint8(steps)
	}
}

func (c *funnelCount) addGroups() error {
	t := c.tables[0]
	rows, groups, err := c.group(t, c.groupers[0])
	if err != nil {
		return err
	}
	added := t.Len() - len(c.groups)
	c.groups, t.bytes = append(c.groups, make([]Reached, added)...), t.bytes+added*2*8*MaxSteps
	for i, group := range groups {
		c.groups[group].count(c.met[rows.rows[i]])
	}
	return c.charge(t)
}

func (r *Reached) count(steps ruleSet) {
	for step := range bits.Len64(uint64(steps)) {
		r[step]++
	}
}

// climb follows one visitor's spans until they have reached all the possible steps. It also returns where they first fit
// the first. Of all their ways to a step, the one that started last has the most time left.
func (c *funnelCount) climb(spans []uint32, possible ruleSet) (reached ruleSet, firstSpan, firstRow uint32) {
	var latestStart [MaxSteps]int64
	for _, span := range spans {
		if ruleSet(c.bySpan[span])&(reached<<1|1) == 0 {
			continue
		}
		dayStart := c.startOf(c.batch.Spans[span].Day())
		for row, end := c.batch.RowsOf(span); row < end; row++ {
			if reached == 0 {
				firstSpan, firstRow = span, row
			}
			// From the last step down, so that one event takes only one.
			for fitting := c.met[row] & (reached<<1 | 1); fitting != 0; {
				step, ms := bits.Len64(uint64(fitting))-1, dayStart+int64(c.column.Values[row])
				if fitting &^= 1 << step; step == 0 {
					latestStart[0], reached = ms, reached|1
				} else if ms-latestStart[step-1] <= c.windowMs {
					latestStart[step], reached = latestStart[step-1], reached|1<<step
				}
			}
		}
		if reached == possible {
			break
		}
	}
	return reached, firstSpan, firstRow
}
