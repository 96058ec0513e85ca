package groupcommit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

var (
	errBadRow = errors.New("a row is negative")
	errDown   = errors.New("the database is down")
)

const timeout = 5 * time.Second

// rig is a queue with one writer, whose writes wait until the gate opens. Tests run
// in a synctest bubble, where the clock moves only while every goroutine waits.
type rig struct {
	*Queue[int, int]
	gate   chan struct{}
	mu     sync.Mutex
	writes [][]int
	fail   error
}

func inRig(t *testing.T, test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{gate: make(chan struct{})}
		r.Queue = New(r.write, Options{
			Writers: 1, GroupRows: 4, QueuedRows: 8, Timeout: timeout, IsBadRow: func(err error) bool { return errors.Is(err, errBadRow) },
		})
		defer r.Close()
		test(t, r)
	})
}

func (r *rig) write(ctx context.Context, rows []int) (int, error) {
	r.mu.Lock()
	r.writes = append(r.writes, rows)
	r.mu.Unlock()
	select {
	case <-r.gate:
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	if slices.ContainsFunc(rows, func(row int) bool { return row < 0 }) {
		return 0, errBadRow
	}
	return len(rows), r.fail
}

// submit makes the requests in order, and returns where each one's error will arrive.
func (r *rig) submit(requests ...[]int) []chan error { return r.submitFor(1, requests...) }

func (r *rig) submitFor(siteID int32, requests ...[]int) (replies []chan error) {
	for _, rows := range requests {
		reply := make(chan error, 1)
		go func() {
			_, err := r.Submit(siteID, rows)
			reply <- err
		}()
		synctest.Wait()
		replies = append(replies, reply)
	}
	return replies
}

func (r *rig) expect(t *testing.T, writes string, replies []chan error, want ...error) {
	t.Helper()
	for i, reply := range replies {
		if err := <-reply; !errors.Is(err, want[min(i, len(want)-1)]) {
			t.Errorf("request %d: %v", i, err)
		}
	}
	synctest.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	if got := fmt.Sprint(r.writes); got != writes {
		t.Errorf("wrote %s, want %s", got, writes)
	}
}

func TestAnIdleQueueAddsNoWait(t *testing.T) {
	inRig(t, func(t *testing.T, r *rig) {
		close(r.gate)
		start := time.Now()
		if result, err := r.Submit(1, []int{1, 2}); result != 2 || err != nil || time.Since(start) != 0 {
			t.Errorf("got %d, %v after %s", result, err, time.Since(start))
		}
	})
}

func TestRequestsShareTheNextWriteAndAreAnsweredOnlyAfterIt(t *testing.T) {
	inRig(t, func(t *testing.T, r *rig) {
		replies := r.submit([]int{1}, []int{2, 3}, []int{4}, []int{5, 6}, []int{7})
		if slices.ContainsFunc(replies, func(reply chan error) bool { return len(reply) > 0 }) {
			t.Error("a request was answered before its write")
		}
		close(r.gate)
		r.expect(t, "[[1] [2 3 4 5 6] [7]]", replies, nil)
	})
}

func TestABadRowFailsOnlyItsOwnRequest(t *testing.T) {
	inRig(t, func(t *testing.T, r *rig) {
		replies := r.submit([]int{1}, []int{2}, []int{-3}, []int{4}, []int{5})
		close(r.gate)
		r.expect(t, "[[1] [2 -3 4 5] [2 -3] [2] [-3] [4 5]]", replies, nil, nil, errBadRow, nil)
	})
}

func TestAnOutageIsNotRetried(t *testing.T) {
	inRig(t, func(t *testing.T, r *rig) {
		r.fail = errDown
		replies := r.submit([]int{1}, []int{2}, []int{3})
		close(r.gate)
		r.expect(t, "[[1] [2 3]]", replies, errDown)
	})
}

func TestAFullQueueRefusesAtOnceAndRecovers(t *testing.T) {
	inRig(t, func(t *testing.T, r *rig) {
		replies := r.submit([]int{1}, []int{2, 3, 4, 5, 6, 7, 8}, []int{9, 10}, nil, nil)
		close(r.gate)
		r.expect(t, "[[1] [2 3 4 5 6 7 8] []]", replies, nil, nil, ErrFull, nil, ErrFull)
		if _, err := r.Submit(1, make([]int, 8)); err != nil {
			t.Error(err)
		}
	})
}

func TestASiteThatFillsTheQueueLosesItsOwnRequestsAndHoldsUpNoOther(t *testing.T) {
	inRig(t, func(t *testing.T, r *rig) {
		flood := r.submitFor(1, []int{1}, []int{2, 3}, []int{4, 5}, []int{6, 7}, []int{8, 9})
		other := r.submitFor(2, []int{20, 21})
		close(r.gate)
		r.expect(t, "[[1] [2 3 20 21] [4 5 6 7]]", append(other, flood...), nil, nil, nil, nil, nil, ErrFull)
	})
}

func TestSmallRequestsAreBoundedByTheirNumber(t *testing.T) {
	inRig(t, func(t *testing.T, r *rig) {
		r.options.QueuedRows = 10 * maxWaiting
		replies := r.submit(slices.Repeat([][]int{{1}}, 1+maxWaiting+1)...)
		close(r.gate)
		if last, over := <-replies[maxWaiting], <-replies[maxWaiting+1]; last != nil || !errors.Is(over, ErrFull) {
			t.Errorf("the last request that fits: %v; the next: %v", last, over)
		}
	})
}

func TestARequestThatTimedOutInTheQueueIsNotWritten(t *testing.T) {
	inRig(t, func(t *testing.T, r *rig) {
		start := time.Now()
		r.expect(t, "[[1]]", r.submit([]int{1}, []int{2}), ErrTimeout)
		if time.Since(start) != timeout {
			t.Errorf("answered after %s", time.Since(start))
		}
		close(r.gate)
		r.expect(t, "[[1] [3]]", r.submit([]int{3}), nil)
	})
}

func TestCloseWritesWhatIsQueued(t *testing.T) {
	inRig(t, func(t *testing.T, r *rig) {
		replies := r.submit([]int{1}, []int{2})
		go r.Close()
		synctest.Wait()
		replies = append(replies, r.submit([]int{3})...)
		close(r.gate)
		r.expect(t, "[[1] [2]]", replies, nil, nil, ErrClosed)
	})
}

func TestEachRowIsWrittenOnceAndItsSenderGetsThatWritesResult(t *testing.T) {
	const senders, each = 20, 50
	var written sync.Map
	queue := New(func(_ context.Context, rows []int) ([]int, error) {
		for _, row := range rows {
			if _, twice := written.LoadOrStore(row, true); twice {
				t.Errorf("row %d was written twice", row)
			}
		}
		return rows, nil
	}, Options{Writers: 3, GroupRows: 5, QueuedRows: senders, Timeout: time.Minute})
	defer queue.Close()
	var group sync.WaitGroup
	for sender := range senders {
		group.Go(func() {
			for row := sender * each; row < (sender+1)*each; row++ {
				if rows, err := queue.Submit(int32(sender%3), []int{row}); err != nil || !slices.Contains(rows, row) {
					t.Errorf("row %d: %v, %v", row, rows, err)
				}
			}
		})
	}
	group.Wait()
}

func TestASecondWriteWaitsForCompanyOrUntilTheFirstIsSlow(t *testing.T) {
	const patience = 20 * time.Millisecond
	for name, then := range map[string]func(*rig) []chan error{
		"[[1] [2 3 4]]": func(r *rig) []chan error { return r.submit([]int{4}) },
		"[[1] [2 3]]": func(*rig) []chan error {
			time.Sleep(patience)
			return nil
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := &rig{gate: make(chan struct{})}
			r.Queue = New(r.write, Options{Writers: 2, GroupRows: 4, QueuedRows: 8, Company: 3, Patience: patience, Timeout: timeout})
			defer r.Close()
			replies := r.submit([]int{1}, []int{2}, []int{3})
			r.expect(t, "[[1]]", nil)
			replies = append(replies, then(r)...)
			r.expect(t, name, nil)
			close(r.gate)
			r.expect(t, name, replies, nil)
		})
	}
}

func TestAPacedQueueHoldsFewRowsUntilTheirTime(t *testing.T) {
	const pace = 50 * time.Millisecond
	synctest.Test(t, func(t *testing.T) {
		r := &rig{gate: make(chan struct{})}
		r.Queue = New(r.write, Options{Writers: 2, GroupRows: 4, QueuedRows: 8, Company: 3, Pace: pace, Timeout: timeout})
		defer r.Close()
		close(r.gate)
		for _, step := range []struct {
			rows []int
			wait time.Duration
		}{{[]int{1}, 0}, {[]int{2, 3}, pace}, {[]int{4, 5, 6}, 0}} {
			start := time.Now()
			if _, err := r.Submit(1, step.rows); err != nil || time.Since(start) != step.wait {
				t.Errorf("%v: got %v after %s, want it after %s", step.rows, err, time.Since(start), step.wait)
			}
		}
	})
}
