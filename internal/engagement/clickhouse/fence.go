package clickhouse

import (
	"context"
	"fmt"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/workspace/erasure"
)

// A writer holds a share of Postgres's WritersLock until its insert is answered, so an erasure waits for it. But one
// that timed out has let go, and may still land at any time. So each insert carries the epoch that it read under the
// lock, and each table has a constraint that refuses an earlier one.

const pollInterval = 50 * time.Millisecond

// fence returns once nothing can land any more that was admitted before the call. It runs in changing.
func (s *Store) fence(ctx context.Context) error {
	var epoch int64
	err := db.Write(ctx, s.pool, func(tx *db.Tx) (err error) {
		if err := erasure.HoldOffWriters(ctx, tx); err != nil {
			return err
		}
		epoch, err = tx.ClickHouseEpochRaise(ctx, 0)
		return err
	})
	q := s.query()
	for i := 0; err == nil && i < len(visitorTables); i++ {
		err = q.alter(ctx, visitorTables[i].name, "DROP CONSTRAINT IF EXISTS fence, ADD CONSTRAINT fence CHECK epoch >= "+q.Uint(uint64(epoch)))
	}
	if err == nil {
		// Those that have begun go by the old constraint.
		err = q.awaitGone(ctx, "query_id", "processes", q.inserting(""))
	}
	if err != nil {
		return fmt.Errorf("shut out late inserts: %w", err)
	}
	return nil
}

// inserting is a condition on system.processes: an insert into a table whose name starts so.
func (q *query) inserting(table string) string {
	return "startsWith(query, " + q.String("INSERT INTO "+q.local(table)) + ")"
}

// awaitGone returns once none is left of the rows of a system table that meet a condition now.
func (q *query) awaitGone(ctx context.Context, name, table, where string) error {
	for among := "true"; ; {
		var left []string
		err := q.everywhere(ctx, "SELECT "+name+" AS thing FROM system."+table+" WHERE "+and(where, among), func(r *wire.Reader) { left = append(left, r.Text()) })
		if err != nil || len(left) == 0 {
			return err
		}
		if among == "true" {
			among = "thing IN " + q.Strings(left)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}

// followEpoch raises the epoch to what the tables ask for. Postgres is behind after a restore.
func (s *Store) followEpoch(ctx context.Context) error {
	var asked int64
	q, queries := s.query(), db.New(s.pool)
	err := q.whole(ctx, `SELECT max(toInt64OrZero(extract(create_table_query, 'epoch >= [^0-9]*([0-9]+)'))) FROM system.tables
		WHERE database = `+q.String(s.database), func(r *wire.Reader) { asked = r.Int() })
	if err != nil {
		return err
	}
	state, err := queries.ClickHouseStateGet(ctx)
	if err == nil && state.Epoch < asked {
		_, err = queries.ClickHouseEpochRaise(ctx, asked)
	}
	return err
}
