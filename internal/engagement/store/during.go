package store

import (
	"context"
	"sync"
	"time"

	"github.com/dogear/dogear/internal/workspace/rounds"
)

// RollUpDuring runs a load, and meanwhile rolls up what it has stored, so that the two have a core each.
// It leaves the rest, and any error, to the RollUp or Settle that has to follow.
func RollUpDuring(ctx context.Context, events Events, load func()) {
	loaded := make(chan struct{})
	var beside sync.WaitGroup
	defer beside.Wait()
	defer close(loaded)
	beside.Go(func() {
		for ticks := time.Tick(rounds.PassTime); ; {
			select {
			case <-loaded:
				return
			case <-ticks:
			}
			if events.RollUpFor(ctx, rounds.PassTime) != nil {
				return
			}
		}
	})
	load()
}
