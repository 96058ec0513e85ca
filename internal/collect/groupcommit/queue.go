// Package groupcommit owns the queue in front of a database write. Requests that
// arrive while a write is under way share the next one, so a busy server commits
// seldom and an idle one adds no wait. Sites share the queue fairly: they take turns,
// and when it is full, the one with the most in it loses a request.
package groupcommit

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"
)

// Why rows were not written, or may not have been.
var (
	ErrFull    = errors.New("the write queue is full")
	ErrClosed  = errors.New("the write queue is closed")
	ErrTimeout = errors.New("the write timed out")
)

// maxWaiting is how many requests may wait, however few their rows: each also
// holds a connection and a goroutine, which weigh far more than a row.
const maxWaiting = 3000

// Options bound a Queue.
type Options struct {
	// Writers is how many writes may be under way at once.
	Writers int
	// GroupRows is the size past which a group takes no further request.
	GroupRows int
	// QueuedRows is how many rows may wait. It bounds memory while the database is slow.
	QueuedRows int
	// While one write is under way, another starts only for Company rows, or once that one has taken Patience.
	// A write costs much the same for few rows as for many.
	Company  int
	Patience time.Duration
	// Pace, unless it is 0, is the least time between the starts of two writes of fewer than Company rows, and stands in for Patience.
	// It is for a store that makes a file of each write.
	Pace time.Duration
	// Timeout bounds a request's wait for its write, and the write itself.
	Timeout time.Duration
	// IsBadRow tells an error that one row caused. The group's requests are then
	// written apart, so that only the request with that row fails.
	IsBadRow func(error) bool
}

// Queue gathers rows into groups for write.
type Queue[Row, Result any] struct {
	write   func(context.Context, []Row) (Result, error)
	options Options
	writers sync.WaitGroup

	mu      sync.Mutex
	changed *sync.Cond
	waiting backlog[Row, Result]
	closed  bool
	// writing counts the writes under way. The latest began at startedAt, and impatience fires once it has taken Patience.
	writing    int
	startedAt  time.Time
	impatience *time.Timer
}

type request[Row, Result any] struct {
	rows     []Row
	deadline time.Time
	done     chan struct{}
	result   Result
	err      error
}

// weight counts a request with no rows as one, so that those are bounded too.
func (r *request[Row, Result]) weight() int { return max(len(r.rows), 1) }

func (r *request[Row, Result]) answer(result Result, err error) {
	r.result, r.err = result, err
	close(r.done)
}

// New starts a queue. write must commit all its rows or none.
func New[Row, Result any](write func(context.Context, []Row) (Result, error), options Options) *Queue[Row, Result] {
	q := &Queue[Row, Result]{write: write, options: options}
	q.changed, q.waiting.bySite = sync.NewCond(&q.mu), map[int32]*line[Row, Result]{}
	q.impatience = time.AfterFunc(0, q.wake)
	for range options.Writers {
		q.writers.Go(func() {
			for group := q.nextGroup(false); group != nil; group = q.nextGroup(true) {
				q.writeGroup(group)
			}
		})
	}
	return q
}

// Submit returns once a site's rows are committed, with the result of the write that held
// them. It takes no context, because a sender who hangs up (as a closing page does)
// still wants the rows stored. After ErrTimeout they may yet be.
func (q *Queue[Row, Result]) Submit(siteID int32, rows []Row) (Result, error) {
	var none Result
	r := &request[Row, Result]{rows: rows, deadline: time.Now().Add(q.options.Timeout), done: make(chan struct{})}
	if err := q.enqueue(siteID, r); err != nil {
		return none, err
	}
	select {
	case <-r.done:
		return r.result, r.err
	case <-time.After(q.options.Timeout):
		return none, ErrTimeout
	}
}

// Close writes what is queued, and refuses all else.
func (q *Queue[Row, Result]) Close() {
	q.mu.Lock()
	q.closed = true
	q.mu.Unlock()
	q.changed.Broadcast()
	q.writers.Wait()
}

func (q *Queue[Row, Result]) enqueue(siteID int32, r *request[Row, Result]) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return ErrClosed
	}
	var none Result
	q.waiting.push(siteID, r)
	for q.waiting.rows > q.options.QueuedRows {
		q.waiting.shed(func(l *line[Row, Result]) int { return l.rows }).answer(none, ErrFull)
	}
	if q.waiting.requests > maxWaiting {
		q.waiting.shed(func(l *line[Row, Result]) int { return len(l.requests) }).answer(none, ErrFull)
	}
	if q.isDue() {
		q.changed.Signal()
	}
	return nil
}

// isDue reports whether a write should start now. It is called with mu held.
func (q *Queue[Row, Result]) isDue() bool {
	return q.waiting.requests > 0 &&
		((q.writing == 0 && q.options.Pace == 0) || q.closed || q.waiting.rows >= q.options.Company || time.Since(q.startedAt) >= q.patience())
}

func (q *Queue[Row, Result]) patience() time.Duration {
	return cmp.Or(q.options.Pace, q.options.Patience)
}

func (q *Queue[Row, Result]) wake() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.isDue() {
		q.changed.Signal()
	}
}

// nextGroup waits for requests, and returns nil once the queue is closed and empty.
func (q *Queue[Row, Result]) nextGroup(afterWrite bool) (group []*request[Row, Result]) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if afterWrite {
		q.writing--
	}
	for group == nil {
		for !q.isDue() {
			if q.closed {
				return nil
			}
			q.changed.Wait()
		}
		for rows := 0; rows < q.options.GroupRows && q.waiting.requests > 0; {
			if r := q.waiting.next(); time.Now().Before(r.deadline) {
				group, rows = append(group, r), rows+r.weight()
			}
		}
	}
	q.writing, q.startedAt = q.writing+1, time.Now()
	q.impatience.Reset(q.patience())
	return group
}

func (q *Queue[Row, Result]) writeGroup(group []*request[Row, Result]) {
	size := 0
	for _, r := range group {
		size += len(r.rows)
	}
	rows := make([]Row, 0, size)
	for _, r := range group {
		rows = append(rows, r.rows...)
	}
	ctx, cancel := context.WithTimeout(context.Background(), q.options.Timeout)
	result, err := q.write(ctx, rows)
	if err != nil && ctx.Err() != nil {
		err = ErrTimeout
	}
	cancel()

	if err != nil && len(group) > 1 && q.options.IsBadRow(err) {
		q.writeGroup(group[:len(group)/2])
		q.writeGroup(group[len(group)/2:])
		return
	}
	for _, r := range group {
		r.answer(result, err)
	}
}
