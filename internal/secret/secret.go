// Package secret owns the values that are made once for an installation, kept in
// its database and shared by its nodes.
package secret

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dogear/dogear/db"
)

// Keep stores candidate under name unless a value is already there. It returns the
// stored value, and whether it is the candidate.
func Keep(ctx context.Context, pool *pgxpool.Pool, name string, candidate []byte) (value []byte, created bool, err error) {
	var inserted int64
	// This is the first write of every start. In a transaction, its refusal makes a pooler drop a read-only connection.
	err = db.Write(ctx, pool, func(tx *db.Tx) (err error) {
		if inserted, err = tx.SecretCreate(ctx, name, candidate); err == nil {
			value, err = tx.SecretGet(ctx, name)
		}
		return err
	})
	if err != nil {
		return nil, false, fmt.Errorf("keep the secret %s: %w", name, err)
	}
	return value, inserted == 1, nil
}
