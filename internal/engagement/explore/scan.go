package explore

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/daycolumn"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/site"
)

// maxWorkers bounds the copies of a pass's tables, since each worker fills its own.
const maxWorkers = 3

// scan is a pass under way.
type scan struct {
	Pass
	site *catalog
	// retained are those of its days that have rows.
	retained calendar.Range
	// byDay counts a visitor or a session once on each day, as day totals do.
	byDay bool
	// scoped says that a condition has to see whole sessions or visitors.
	scoped bool
	// namesGoals says that it groups or filters by them.
	namesGoals bool
	// fields are the columns that it reads, and sums all that its tables need.
	fields   []daycolumn.Field
	names    []string
	sums     SumSet
	goalList []GoalRule
	held     atomic.Int64

	listing    sync.Mutex
	keptEvents KeptEvents
}

func newScan(s *site.Site, pass Pass) *scan {
	sc := &scan{Pass: pass, site: &catalog{Site: s}, byDay: pass.Range.From < pass.Horizon, fields: []daycolumn.Field{flagsField}}
	for _, g := range pass.Groupings {
		sc.sums |= g.Sums
		for _, name := range g.By {
			sc.use(Find(name))
		}
	}
	sc.useConditions(pass.Where)
	if sc.needsSeconds() {
		sc.fields = append(sc.fields, secondsField)
	}
	if sc.sums.has(Cents) {
		sc.use(Find(Value))
	}
	if sc.sums&ofConversions != 0 && (pass.Goal != nil || hasGoals(s)) {
		sc.fields = append(sc.fields, Find(Goal).field())
	}
	if !pass.Until.IsZero() {
		sc.fields = append(sc.fields, timeField)
	}
	if pass.ListsKept {
		sc.fields, sc.keptEvents = append(sc.fields, timeField, idField), KeptEvents{}
	}
	return sc
}

// use has the scan read what a dimension needs.
func (sc *scan) use(d *Dimension) {
	sc.fields, sc.ListsPages = append(sc.fields, d.field()), sc.ListsPages || d.from == Address
	sc.namesGoals = sc.namesGoals || d.Stored().Name == Goal
}

func (sc *scan) useConditions(where []Condition) {
	for _, c := range flatten(where) {
		sc.use(c.Tests())
		sc.scoped = sc.scoped || c.Scope != EventScope
	}
}

// prepare loads the goals and the pages, if the scan needs them.
func (sc *scan) prepare(ctx context.Context, store Store) (err error) {
	sc.retained = calendar.Range{From: max(sc.Range.From, store.FrozenBefore()), To: sc.Range.To}
	if sc.readsGoals() {
		if sc.goalList, err = GoalsOf(sc.site.Site); err != nil {
			return err
		}
		// Conversions of one goal do not depend on the others.
		if sc.Goal != nil && !sc.namesGoals {
			sc.goalList = slices.DeleteFunc(sc.goalList, func(g GoalRule) bool { return g.Name != *sc.Goal })
		}
		for _, goal := range sc.goalList {
			sc.useConditions(goal.Where)
		}
	}
	if sc.names = daycolumn.Names(sc.fields); sc.ListsPages {
		return sc.loadPages(ctx, store)
	}
	return nil
}

func (sc *scan) readsGoals() bool { return slices.Contains(sc.fields, Find(Goal).field()) }

func (sc *scan) needsSeconds() bool { return sc.sums&SetOf(EngagedSeconds, Times) != 0 }

func (sc *scan) needsSessions() bool {
	for sum := range sc.sums.numbers() {
		if sums[sum].per == SessionScope {
			return true
		}
	}
	return false
}

// each gives each slice to a free worker, while the store reads the next. No visitor is in two, so what they count adds up.
func (read Scanned) each(ctx context.Context, sc *scan, newReader func(*worker) reader) ([]*worker, error) {
	workers, queue := make([]*worker, min(runtime.GOMAXPROCS(0), maxWorkers)), make(chan *daycolumn.Slice)
	all, ctx := errgroup.WithContext(ctx)
	for i := range workers {
		workers[i] = sc.newWorker()
		workers[i].reader = newReader(workers[i])
		all.Go(func() error { return workers[i].work(queue) })
	}
	all.Go(func() error {
		defer close(queue)
		return read(ctx, sc.retained, sc.names,
			func(slice *daycolumn.Slice) error {
				select {
				case queue <- slice:
					return nil
				case <-ctx.Done():
					return ctx.Err()
				}
			})
	})
	return workers, all.Wait()
}

// run returns the table of each grouping.
func (sc *scan) run(ctx context.Context, store Store) ([]*Table, error) {
	if err := sc.prepare(ctx, store); err != nil {
		return nil, err
	}
	return store.Rows().tables(ctx, sc)
}

func (read Scanned) tables(ctx context.Context, sc *scan) ([]*Table, error) {
	workers, err := read.each(ctx, sc, func(w *worker) reader { return w.fillTables })
	if err != nil {
		return nil, err
	}
	tables := workers[0].tables
	for _, w := range workers[1:] {
		for i, t := range w.tables {
			tables[i].merge(t)
			w.tables[i] = nil
			sc.held.Add(-int64(t.charged))
			if err := sc.charge(tables[i]); err != nil {
				return nil, err
			}
		}
	}
	return tables, nil
}

// charge takes note of what a table has grown by.
func (sc *scan) charge(t *Table) error {
	err := sc.hold(t.bytes - t.charged)
	t.charged = t.bytes
	if err != nil && sc.freezing {
		t.full, err = true, nil
	}
	return err
}

func (sc *scan) hold(bytes int) error {
	if held := sc.held.Add(int64(bytes)); sc.MaxBytes == 0 || held <= sc.MaxBytes {
		return nil
	}
	return fault.OverLimit("this question has too many rows to hold in %d MB: ask for fewer dimensions, metrics or days, "+
		"or add a condition", sc.MaxBytes>>20)
}
