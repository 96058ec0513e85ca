package explore

import (
	"runtime"
	"sync"
	"weak"

	"github.com/dogear/dogear/internal/engagement/daycolumn"
)

type column = daycolumn.Column[uint32]

// buffers are the memory that a worker needs for one slice.
type buffers struct {
	batch daycolumn.Batch
	// flags, goals and cents last as long as the slice does, and column until the next read.
	flags, goals, cents, column column
	// present, keep, fit and more are a mask for each row. Unless masked, every row of a span is kept.
	present, keep, fit, more []mask
	masked                   bool
	kept                     keptRows
	// byLabel is what each of column's labels comes to.
	byLabel []int32
	// met has the rules that each row meets, and metByLabel those that each label allows.
	met, metByLabel []ruleSet
	// ms has the times of the kept rows of a timeline.
	ms []int64
	// These take turns as the levels of a table are grouped.
	groups     [2][]uint32
	spreadRows [2]keptRows
}

// cores has a place for each slice that the process is working on. More would finish no sooner, and each needs its buffers.
var cores = make(chan struct{}, runtime.GOMAXPROCS(0))

// unused are never more than cores, as those of a sync.Pool would be, and an idle server lets them go.
var unused struct {
	sync.Mutex
	stack []weak.Pointer[buffers]
}

// takeBuffers waits for a core.
func takeBuffers() (b *buffers) {
	cores <- struct{}{}
	unused.Lock()
	defer unused.Unlock()
	for last := len(unused.stack) - 1; b == nil && last >= 0; last-- {
		b, unused.stack = unused.stack[last].Value(), unused.stack[:last]
	}
	if b == nil {
		b = new(buffers)
	}
	return b
}

func (b *buffers) release() {
	b.batch.Close()
	unused.Lock()
	unused.stack = append(unused.stack, weak.Make(b))
	unused.Unlock()
	<-cores
}

// keptRows are the rows of a slice that pass the conditions, with those of a visitor or session together.
type keptRows struct {
	// rows and runs are their places in the batch's columns.
	rows, runs         []uint32
	visitors, sessions []uint32
	flags              []Flags
	seconds            []uint16
}

func (k *keptRows) resize(count int) {
	k.rows, k.runs, k.visitors, k.sessions = resize(k.rows, count), resize(k.runs, count), resize(k.visitors, count), resize(k.sessions, count)
	k.flags, k.seconds = resize(k.flags, count), resize(k.seconds, count)
}

func (k *keptRows) appendRow(from *keptRows, i int) {
	k.rows, k.runs, k.flags = append(k.rows, from.rows[i]), append(k.runs, from.runs[i]), append(k.flags, from.flags[i])
	k.visitors, k.sessions = append(k.visitors, from.visitors[i]), append(k.sessions, from.sessions[i])
	k.seconds = append(k.seconds, from.seconds[i])
}

// resize returns a slice of that length, with anything in it.
func resize[T any](buffer []T, length int) []T {
	if cap(buffer) < length {
		return make([]T, length, length+length/8)
	}
	return buffer[:length]
}
