package backup

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/migrations"
)

// Restore loads the backup in one transaction, and leaves the database at the backup's
// schema version. A database that is in use is refused unless replace is set. If it is of
// the same installation, it keeps its suppressions, with a pending erasure for those rows.
func (b *Backup) Restore(ctx context.Context, pool *pgxpool.Pool, replace bool) error {
	if version, err := migrations.Version(ctx, pool); err != nil {
		return err
	} else if version > b.Schema {
		return fault.Conflict("the backup has schema version %d and the database already has %d: restore into a new, empty database, "+
			"which is then upgraded", b.Schema, version)
	}
	if _, err := migrations.UpTo(ctx, pool, slog.New(slog.DiscardHandler), b.Schema); err != nil {
		return err
	}
	// A server's job may hold one table while it reads another on a second connection. Postgres cannot see that it
	// is deadlocked with a restore that has the second table and waits for the first, so the restore gives way.
	for patience := 500 * time.Millisecond; ; patience *= 2 {
		if err := b.restoreOnce(ctx, pool, replace, patience); !db.IsLockTimeout(err) {
			return err
		}
	}
}

// restoreOnce waits for each table that is in use for as long as patience.
func (b *Backup) restoreOnce(ctx context.Context, pool *pgxpool.Pool, replace bool, patience time.Duration) error {
	return db.Write(ctx, pool, func(tx *db.Tx) error {
		if _, err := tx.Pgx.Exec(ctx, sameText); err != nil {
			return err
		}
		// No event or erasure is written from here on, so none can slip between the check and the load.
		if err := tx.Lock(ctx, db.WritersLock); err != nil {
			return err
		}
		kept, err := b.checkTarget(ctx, tx, replace)
		if err != nil {
			return err
		}
		if err := migrations.SuspendRetention(ctx, tx.Pgx); err != nil {
			return err
		}
		truncate := fmt.Sprintf(`SET LOCAL lock_timeout = %d; TRUNCATE %s; SET LOCAL lock_timeout = 0`,
			patience.Milliseconds(), quoted(migrations.Tables(b.Schema)...))
		if _, err := tx.Pgx.Exec(ctx, truncate); err != nil {
			return err
		}
		for _, table := range b.Tables {
			if err := b.load(ctx, tx, table); err != nil {
				return fmt.Errorf("restore %s: %w", table.Name, err)
			}
		}
		if err := tx.RestoreSkipSiteIDs(ctx); err != nil {
			return err
		}
		slugs, hashes := make([]string, len(kept)), make([][]byte, len(kept))
		for i, row := range kept {
			slugs[i], hashes[i] = row.Slug, row.VisitorHash
		}
		return tx.RestoreFinish(ctx, slugs, hashes)
	})
}

// checkTarget returns the suppressions that outlive the restore.
func (b *Backup) checkTarget(ctx context.Context, tx *db.Tx, replace bool) ([]db.RestoreSuppressionsRow, error) {
	used, err := tx.RestoreTargetIsUsed(ctx)
	if err != nil {
		return nil, err
	}
	key, err := fingerprint(ctx, tx)
	switch {
	case err != nil:
		return nil, err
	case used && !replace:
		return nil, fault.Conflict("the database already has sites or accounts: restore into an empty one, or add --replace to delete them")
	case bytes.Equal(key, b.Key):
		return tx.RestoreSuppressions(ctx)
	}
	// A server would go on with the key in its memory, and so let erased visitors back in.
	var served bool
	if err = tx.Pgx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM river_leader WHERE expires_at > now())`).Scan(&served); served {
		err = fault.Conflict("a server is using the database, and the backup is of another installation: stop every server first, " +
			"and wait a few seconds if one was killed")
	}
	return nil, err
}

func (b *Backup) load(ctx context.Context, tx *db.Tx, table Table) error {
	err := b.read(table.file(), func(r io.Reader) error {
		copied, err := tx.Pgx.Conn().PgConn().CopyFrom(ctx, r, fmt.Sprintf(`COPY %s (%s) FROM STDIN`, quoted(table.Name), quoted(table.Columns...)))
		switch {
		case db.IsBadRow(err): // the message would quote the row
			return fault.Invalid("the backup was altered: a row does not fit the table")
		case err == nil && copied.RowsAffected() != table.Rows:
			return fault.Invalid("the backup was altered: it has %d rows, and its manifest says %d", copied.RowsAffected(), table.Rows)
		}
		return err
	})
	if err != nil {
		return err
	}
	var numbered []string
	err = tx.Pgx.QueryRow(ctx, `SELECT array_agg(attname::text) FROM pg_attribute WHERE attrelid = $1::text::regclass AND attidentity <> ''`,
		table.Name).Scan(&numbered)
	// A sequence is never set back: that would not be undone if the restore failed.
	for i := 0; err == nil && i < len(numbered); i++ {
		_, err = tx.Pgx.Exec(ctx, fmt.Sprintf(`SELECT setval(s, greatest(nextval(s), (SELECT max(%s) FROM %s))) FROM pg_get_serial_sequence($1, $2) s`,
			quoted(numbered[i]), quoted(table.Name)), table.Name, numbered[i])
	}
	if err == nil {
		_, err = tx.Pgx.Exec(ctx, `ANALYZE `+quoted(table.Name))
	}
	return err
}
