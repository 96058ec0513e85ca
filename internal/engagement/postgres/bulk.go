package postgres

import (
	"context"
	"fmt"
	"strings"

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

// unanalyzedBytes is the size up to which reading all of a table costs a pass little.
const unanalyzedBytes = 4 << 20

// analyzeNewEvents does not wait for autovacuum, which can take minutes to reach a new day's chunk. With no statistics,
// Postgres takes a day for a small part of the table, and so reads all of it for each batch of visitors.
func (s *Store) analyzeNewEvents(ctx context.Context) error {
	tables, err := db.New(s.pool).EventsListNeverAnalyzed(ctx, unanalyzedBytes)
	if err == nil && len(tables) > 0 {
		_, err = s.pool.Exec(ctx, "ANALYZE (SKIP_LOCKED) "+strings.Join(tables, ", "))
	}
	if err != nil {
		return fmt.Errorf("analyse new events: %w", err)
	}
	return nil
}
