package backup_test

import (
	"context"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/testkit/pgtest"
)

func TestARestoreGivesWayToAJobThatReadsOnTwoConnections(t *testing.T) {
	t.Parallel()
	f, _, _ := filled(t, pgtest.Plain)
	file := write(t, f.Database)
	release := f.Hold(t, `SELECT FROM clickhouse_sites`)
	finish := f.Stall(t, 1, func() error { return restore(t, file, f.Database, true) })

	// The job keeps its first transaction open until it has read a table that the restore has locked.
	ctx, cancel := context.WithTimeout(t.Context(), 15*time.Second)
	defer cancel()
	if _, err := f.Pool.Exec(ctx, `SELECT FROM sites`); err != nil {
		t.Errorf("the job and the restore wait for each other: %v", err)
	}
	release()
	finish()
	expectSameRows(t, file, f.Database)
}
