package pgtest

import (
	"context"
	"testing"
	"time"
)

// Hold runs sql in a transaction that stays open until release is called. With a
// LOCK TABLE, it stops the code under test at a chosen statement.
func (d *Database) Hold(t testing.TB, sql string, args ...any) (release func()) {
	t.Helper()
	tx, err := d.Pool.Begin(t.Context())
	if err == nil {
		t.Cleanup(func() { _ = tx.Rollback(context.Background()) })
		_, err = tx.Exec(t.Context(), sql, args...)
	}
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return func() {
		if err := tx.Commit(t.Context()); err != nil {
			t.Errorf("%s: %v", sql, err)
		}
	}
}

// AwaitNoLocks returns once no advisory lock is held. A cancelled transaction keeps its own until the server notices.
func (d *Database) AwaitNoLocks(t testing.TB) {
	t.Helper()
	for d.Count(t, `SELECT count(*) FROM pg_locks l JOIN pg_database d ON d.oid = l.database
		WHERE l.locktype = 'advisory' AND d.datname = current_database()`) > 0 {
		time.Sleep(5 * time.Millisecond)
	}
}

// Stall starts work, and returns once it has come to wait for a lock, as the
// waiter of that number. finish waits for the work's end, and fails t if it failed.
func (d *Database) Stall(t testing.TB, waiter int, work func() error) (finish func()) {
	t.Helper()
	return d.StallAmong(t, waiter, func() int { return 0 }, work)
}

// StallAmong is Stall where others counts those who wait for something else.
func (d *Database) StallAmong(t testing.TB, waiter int, others func() int, work func() error) (finish func()) {
	t.Helper()
	done := make(chan error, 1)
	go func() { done <- work() }()
	for d.Count(t, `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`)+others() < waiter {
		select {
		case err := <-done:
			t.Fatalf("waiter %d ended without waiting for a lock: %v", waiter, err)
		case <-time.After(5 * time.Millisecond):
		}
	}
	return func() {
		t.Helper()
		if err := <-done; err != nil {
			t.Fatalf("waiter %d: %v", waiter, err)
		}
	}
}
