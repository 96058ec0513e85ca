package db

import (
	"cmp"
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Pipelined is a transaction whose statements wait to be sent until one has to return rows. They still run one
// after another, each with a snapshot of its own. A statement that returns none reports no error and no count:
// its error comes from the next that does. Pgx is nil, and COPY is refused.
type Pipelined struct {
	*Tx
	pipe *pipeline
}

// WritePipelined is Write in as few round trips as fn allows. fn must end with CommitWithNext and a query.
func WritePipelined(ctx context.Context, pool *pgxpool.Pool, fn func(Pipelined) error) error {
	return pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		pipe := &pipeline{conn: conn.Conn()}
		pipe.waiting.Queue(beginWrite)
		for _, setting := range localSettings {
			pipe.waiting.Queue(setting)
		}
		err := fn(Pipelined{&Tx{Queries: New(pipe)}, pipe})
		if conn.Conn().PgConn().TxStatus() == 'I' {
			return err
		}
		// If this fails too, the pool closes the connection.
		_, _ = conn.Exec(ctx, `ROLLBACK`)
		if err == nil {
			return errors.New("a pipelined transaction ended without its commit")
		}
		return err
	})
}

// CommitWithNext sends the commit along with the next query, which then returns only once it is durable.
// Later queries are outside the transaction.
func (p Pipelined) CommitWithNext() { p.pipe.commits = true }

type pipeline struct {
	conn    *pgx.Conn
	waiting pgx.Batch
	commits bool
}

func (p *pipeline) Exec(_ context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	p.waiting.Queue(sql, args...)
	return pgconn.CommandTag{}, nil
}

// send returns the results from those of the query on. They keep the first error.
func (p *pipeline) send(ctx context.Context, query string, args []any) pgx.BatchResults {
	batch, before := p.waiting, p.waiting.Len()
	if batch.Queue(query, args...); p.commits {
		batch.Queue(commit)
	}
	p.waiting, p.commits = pgx.Batch{}, false
	results := p.conn.SendBatch(ctx, &batch)
	for range before {
		_, _ = results.Exec()
	}
	return results
}

func (p *pipeline) Query(ctx context.Context, query string, args ...any) (pgx.Rows, error) {
	results := p.send(ctx, query, args)
	rows, err := results.Query()
	if err != nil {
		_ = results.Close()
		return nil, err
	}
	return lastRows{rows, results}, nil
}

func (p *pipeline) QueryRow(ctx context.Context, query string, args ...any) pgx.Row {
	results := p.send(ctx, query, args)
	return lastRow{results.QueryRow(), results}
}

func (*pipeline) CopyFrom(context.Context, pgx.Identifier, []string, pgx.CopyFromSource) (int64, error) {
	return 0, errors.New("COPY cannot be pipelined")
}

// lastRows and lastRow end their batch when they have been read, and report what failed after them.
type lastRows struct {
	pgx.Rows
	batch pgx.BatchResults
}

func (r lastRows) Close() { _ = r.Err() }

func (r lastRows) Err() error {
	r.Rows.Close()
	return cmp.Or(r.Rows.Err(), r.batch.Close())
}

type lastRow struct {
	pgx.Row
	batch pgx.BatchResults
}

func (r lastRow) Scan(into ...any) error { return cmp.Or(r.Row.Scan(into...), r.batch.Close()) }
