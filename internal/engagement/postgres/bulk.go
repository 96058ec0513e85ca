package postgres

import (
	"context"
	"sync"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/workspace/rounds"
)

// BulkLoad is the number of events from which a load needs Settle.
const BulkLoad = 50_000

// Settle follows a bulk load: it rolls the events up, and refreshes the planner's
// statistics, which describe the tables as they were before it.
func (s *Store) Settle(ctx context.Context) error {
	queries := db.New(s.pool)
	if err := queries.EventsAnalyze(ctx); err != nil {
		return err
	}
	if err := s.RollUp(ctx); err != nil {
		return err
	}
	if err := queries.RollupMarksShrink(ctx); err != nil {
		return err
	}
	return queries.RollupsAnalyze(ctx)
}

// RollUpDuring runs a load, and meanwhile rolls up what it has stored, so that the two have a core each.
// It leaves the rest, and any error, to the RollUp or Settle that has to follow.
func (s *Store) RollUpDuring(ctx context.Context, load func()) {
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
			if s.RollUpFor(ctx, rounds.PassTime) != nil {
				return
			}
		}
	})
	load()
}
