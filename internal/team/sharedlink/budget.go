package sharedlink

import (
	"context"
	"fmt"
	"math"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/dogear/dogear/internal/fair"
	"github.com/dogear/dogear/internal/fault"
)

const (
	// A link earns a quarter of the time that passes, and can save up workSaved of it. Each request spends what it takes.
	workEarned = 0.25
	workSaved  = 15 * time.Second
	// leastWork is the price of the quickest request, which makes 600 a minute.
	leastWork = 25 * time.Millisecond
	// requestsAtOnce is for all links together, so that they never fill the queue in which the team's queries wait.
	requestsAtOnce = 2
	maxWaiting     = 50
	linksTracked   = 10_000
)

// Spent is the answer to a link that has used up its time.
type Spent struct{ Wait time.Duration }

func (s *Spent) Error() string {
	return fmt.Sprintf("this shared link has been asked too much: try again in %.0f s", math.Ceil(s.Wait.Seconds()))
}

// Budget bounds the work that one node does for links.
type Budget struct {
	now   func() time.Time
	turns fair.Turns[int32]
	// earnings are in milliseconds.
	earnings *lru.Cache[int32, *rate.Limiter]
}

// NewBudget returns the one Budget of a node.
func NewBudget(now func() time.Time) *Budget {
	earnings, _ := lru.New[int32, *rate.Limiter](linksTracked) // fails only for a size below 1
	return &Budget{now: now, turns: fair.Turns[int32]{Total: requestsAtOnce, PerKey: 1, MaxWaiting: maxWaiting}, earnings: earnings}
}

// Admit waits for a link's turn, which the caller ends by calling done. It can fail with a *Spent or fault.ErrBusy.
func (b *Budget) Admit(ctx context.Context, linkID int32) (done func(), err error) {
	release, err := b.turns.Take(ctx, linkID)
	if err != nil {
		return nil, fault.ErrBusy
	}
	earned, known := b.earnings.Get(linkID)
	if !known {
		earned = rate.NewLimiter(workEarned*1000, int(workSaved.Milliseconds()))
		b.earnings.Add(linkID, earned)
	}
	start := b.now()
	if left := earned.TokensAt(start); left <= 0 {
		release()
		return nil, &Spent{time.Second + time.Duration(-left/workEarned*float64(time.Millisecond))}
	}
	return func() {
		end := b.now()
		// One reservation can be no larger than the savings.
		for owed := max(end.Sub(start), leastWork); owed > 0; owed -= workSaved {
			earned.ReserveN(end, int(min(owed, workSaved).Milliseconds()))
		}
		release()
	}, nil
}
