package db

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Tx is an open transaction, with every query on it.
type Tx struct {
	*Queries
	// Pgx is for River, and for SQL that sqlc cannot express.
	Pgx pgx.Tx
}

// localSettings are made for the transaction, since a pooler may not keep a session.
// Compiling a query costs more than any of ours takes to run.
var localSettings = []string{`SET LOCAL jit = off`, `SET LOCAL work_mem = '64MB'`}

const (
	beginWrite = `BEGIN ISOLATION LEVEL READ COMMITTED`
	commit     = `COMMIT`
)

// Write runs fn in a transaction, and commits it if fn returns nil. Each statement
// sees all that was committed before it began, which the locks rely on.
func Write(ctx context.Context, pool *pgxpool.Pool, fn func(*Tx) error) error {
	return run(ctx, pool, beginWrite, fn)
}

// Read runs fn on one snapshot, so that the parts of a report agree.
func Read(ctx context.Context, pool *pgxpool.Pool, fn func(*Tx) error) error {
	return run(ctx, pool, `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY`, fn)
}

// JoinWholeSets runs fn with nested loops off. It is for queries that join all of a site's rows
// in one table to all in another: for a site that ANALYZE has not seen, the planner expects
// one row of each, and its loop over both takes quadratic time.
func (tx *Tx) JoinWholeSets(ctx context.Context, fn func() error) error {
	if _, err := tx.Pgx.Exec(ctx, `SET LOCAL enable_nestloop = off`); err != nil {
		return err
	}
	if err := fn(); err != nil {
		return err
	}
	_, err := tx.Pgx.Exec(ctx, `SET LOCAL enable_nestloop = on`)
	return err
}

func run(ctx context.Context, pool *pgxpool.Pool, begin string, fn func(*Tx) error) error {
	return pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{BeginQuery: begin + ";" + strings.Join(localSettings, ";")}, func(tx pgx.Tx) error {
		return fn(&Tx{Queries: New(tx), Pgx: tx})
	})
}
