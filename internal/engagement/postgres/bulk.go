package postgres

import (
	"context"

	"github.com/dogear/dogear/db"
)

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
