package explore

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/dogear/dogear/internal/engagement/daycolumn"
	"github.com/dogear/dogear/internal/fault"
)

// reader is what one worker does with each slice, once its conditions have been applied.
type reader func() error

// worker reads slices into tables of its own.
type worker struct {
	*scan
	*buffers
	reader     reader
	tables     []*Table
	groupers   [][]grouper
	conditions []filter
	goalRules  *matcher
	dayStarts  []int64
	// visitor and session are the numbers of the latest that it met. 0 is nobody.
	visitor, session uint32
}

func (sc *scan) newWorker() *worker {
	w := &worker{scan: sc, goalRules: newMatcher(conditionsOf(sc.goalList))}
	for _, g := range sc.Groupings {
		w.tables, w.groupers = append(w.tables, newTable(sc.site, sc.Range, g)), append(w.groupers, make([]grouper, len(g.By)))
	}
	for i := range sc.Where {
		w.conditions = append(w.conditions, newFilter(&sc.Where[i]))
	}
	return w
}

func (w *worker) work(slices <-chan *daycolumn.Slice) (err error) {
	// Nothing above this goroutine would keep a panic from ending the process.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a scan: %v\n%s", cause, debug.Stack())
		}
	}()
	for slice := range slices {
		if err := w.add(slice); errors.Is(err, daycolumn.ErrTooMuchText) {
			return fault.OverLimit("these days have too many long values to read at once: ask for fewer days")
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (w *worker) add(slice *daycolumn.Slice) error {
	w.buffers = takeBuffers()
	defer w.release()
	if w.batch.MaxText = int(w.MaxBytes / 2); w.freezing {
		w.batch.MaxText = 0
	}
	if err := w.batch.Open(slice, w.names, w.byDay); err != nil {
		return err
	}
	if err := w.batch.Read(flagsField, &w.flags); err != nil {
		return err
	}
	if err := w.meetGoals(); err != nil {
		return err
	}
	if err := w.filter(); err != nil {
		return err
	}
	return w.reader()
}

// read returns the column that gives a dimension.
func (w *worker) read(d *Dimension) (*column, error) {
	if d.Stored().Name == Goal {
		return &w.goals, nil
	}
	return &w.column, w.batch.Read(d.field(), &w.column)
}

// fillTables is the reader of a Pass.
func (w *worker) fillTables() error {
	if w.ListsKept {
		if err := w.listKept(); err != nil {
			return err
		}
	}
	w.gather()
	if err := w.completeKept(); err != nil || len(w.kept.rows) == 0 {
		return err
	}
	for i, t := range w.tables {
		rows, groups, err := w.group(t, w.groupers[i])
		if err != nil {
			return err
		}
		t.makeRoom()
		t.add(rows, groups, &w.cents)
		if err := w.charge(t); err != nil {
			return err
		}
	}
	return nil
}

// stride is how many rows gather writes for a span, whatever its length: the next span writes over
// those that were too many. A loop over just its own would mostly be mispredicted.
const stride = 4

// gather lists the rows that the filter has kept.
func (w *worker) gather() {
	k, spans := &w.kept, w.batch.Spans
	k.resize(w.batch.Rows + stride)
	// A session's number holds its day, if that counts.
	ownerBits := 32
	if w.byDay {
		ownerBits = daycolumn.SessionBits
	}
	visitor, session, count, last := w.visitor, w.session, 0, ^uint64(0)
	for _, run := range w.batch.Order {
		span, end := spans[run], spans[run+1].Start
		owner := uint64(span.Visitor)<<32 | uint64(span.Session)
		visitor, session, last = visitor+one((owner^last)>>ownerBits != 0), session+one(owner != last), owner
		for row := span.Start; row < end; row += stride {
			rows, runs := (*[stride]uint32)(k.rows[count:]), (*[stride]uint32)(k.runs[count:])
			visitors, sessions := (*[stride]uint32)(k.visitors[count:]), (*[stride]uint32)(k.sessions[count:])
			rows[0], rows[1], rows[2], rows[3] = row, row+1, row+2, row+3
			runs[0], runs[1], runs[2], runs[3] = run, run, run, run
			visitors[0], visitors[1], visitors[2], visitors[3] = visitor, visitor, visitor, visitor
			sessions[0], sessions[1], sessions[2], sessions[3] = session, session, session, session
			count += int(min(end-row, stride))
		}
	}
	w.visitor, w.session = visitor, session
	if k.resize(count); w.masked {
		w.dropMasked()
	}
	stored, rowFlags := w.flags.Values, k.flags[:len(k.rows)]
	for i, row := range k.rows {
		if rowFlags[i] = Flags(stored[row]); w.masked && w.keep[row] == follower {
			rowFlags[i] &= IsVisit | IsBounce
		}
	}
}

func (w *worker) dropMasked() {
	k, count := &w.kept, 0
	for i, row := range k.rows {
		k.rows[count], k.runs[count], k.visitors[count], k.sessions[count] = row, k.runs[i], k.visitors[i], k.sessions[i]
		count += int(one(w.keep[row] != 0))
	}
	k.resize(count)
}

// one compiles to no branch, where the processor could not predict one.
func one(holds bool) uint32 {
	if holds {
		return 1
	}
	return 0
}

// completeKept gives the kept rows their seconds and values.
func (w *worker) completeKept() error {
	k := &w.kept
	if w.needsSeconds() {
		if err := w.batch.Read(secondsField, &w.column); err != nil {
			return err
		}
		stored, seconds, rowFlags := w.column.Values, k.seconds[:len(k.rows)], k.flags[:len(k.rows)]
		for i, row := range k.rows {
			seconds[i] = uint16(stored[row] * one(rowFlags[i]&IsView != 0))
		}
	}
	if w.sums.has(Cents) {
		return w.batch.Read(Find(Value).field(), &w.cents)
	}
	return nil
}
