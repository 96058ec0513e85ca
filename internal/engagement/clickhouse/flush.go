package clickhouse

import (
	"context"
	"encoding/binary"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/tally"
)

const (
	// flushBytes is how much of its rows a step gathers for one insert.
	flushBytes = 6 << 20
	// flushTimeout bounds how long a ClickHouse that has stopped answering keeps all erasures from being recorded.
	flushTimeout = 30 * time.Second
)

// output is what a fold has yet to store.
type output struct {
	rows, days pending
	facts      tally.Facts
}

// pending are rows whose first two columns, the epoch and the version, are filled in when they are stored.
type pending struct {
	wire.Rows
	starts []int
}

func (f *folding) startRow(p *pending, visitor uint64, day calendar.Day) {
	p.starts = append(p.starts, len(p.Rows))
	p.Uint(4, 0)
	p.Uint(8, 0)
	p.Uint(4, uint64(f.site.ID))
	p.Uint(8, visitor)
	p.Uint(2, uint64(day))
}

// stamped returns the rows, and starts afresh. They are valid until the next is started.
func (p *pending) stamped(epoch int64, version uint64) wire.Rows {
	rows := p.Rows
	for _, start := range p.starts {
		binary.LittleEndian.PutUint32(rows[start:], uint32(epoch))
		binary.LittleEndian.PutUint64(rows[start+4:], version)
	}
	p.Rows, p.starts = rows[:0], p.starts[:0]
	return rows
}

func (f *folding) addFacts(facts tally.Facts) {
	if f.facts == nil {
		f.facts = tally.Facts{}
	}
	for key, fact := range facts {
		if factVersion(fact) > factVersion(f.facts[key]) {
			f.facts[key] = fact
		}
	}
}

// flush stores the visitors' days last: a step that fails before then finds the same work when it is done again.
func (f *folding) flush(ctx context.Context) error {
	if len(f.days.starts) == 0 {
		return nil
	}
	return f.writing(ctx, func(ctx context.Context, state db.ClickHouseStateGetRow) error {
		f.latestVersion = max(f.latestVersion+1, uint64(state.Now.UnixMicro()))
		if err := f.insert(ctx, &rowsTable, f.rows.stamped(state.Epoch, f.latestVersion)); err != nil {
			return err
		}
		if err := f.insertFacts(ctx, state.Epoch, f.site.ID, f.facts); err != nil {
			return err
		}
		f.facts = nil
		return f.insert(ctx, &daysTable, f.days.stamped(state.Epoch, f.latestVersion))
	})
}

// writing runs inserts under the guard that those of events have: see fence.go.
func (s *Store) writing(ctx context.Context, inserts func(context.Context, db.ClickHouseStateGetRow) error) error {
	ctx, cancel := context.WithTimeout(ctx, flushTimeout)
	defer cancel()
	return db.Write(ctx, s.pool, func(tx *db.Tx) error {
		if err := tx.JoinWriters(ctx); err != nil {
			return err
		}
		state, err := tx.ClickHouseStateGet(ctx)
		if err != nil {
			return err
		}
		return inserts(ctx, state)
	})
}
