package erasure

import (
	"context"
	"fmt"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/secret"
	"github.com/dogear/dogear/internal/workspace/identity"
)

// writersPatience bounds the wait for the writes under way, since new ones queue behind it.
const writersPatience = 4 * time.Second

// Suppress records the hashes of visitors and persons in tx. Once tx has committed, no new
// row of theirs is committed to that database: the locks wait for every rollup and write
// that began without the record, and hold back all others until they can see it.
func Suppress(ctx context.Context, tx *db.Tx, siteID int32, hashes [][]byte) (added int64, err error) {
	if err := tx.Lock(ctx, db.RollupLock(siteID)); err != nil {
		return 0, err
	}
	if err := HoldOffWriters(ctx, tx); err != nil {
		return 0, err
	}
	return tx.SuppressionInsert(ctx, siteID, hashes)
}

// HoldOffWriters waits for the writes of raw events that are under way, and holds back all others until they can see what tx commits.
func HoldOffWriters(ctx context.Context, tx *db.Tx) error {
	waiting, cancel := context.WithTimeout(ctx, writersPatience)
	defer cancel()
	if err := tx.Lock(waiting, db.WritersLock); err != nil {
		return fmt.Errorf("wait for the writes under way: %w", err)
	}
	// This is for its other effect: tx is on disk when its commit returns.
	return tx.JoinWriters(ctx)
}

// Admit starts a write of raw events, and returns those of the rows' senders for whom
// nothing may be written. No erasure can come between the check and tx's commit.
func Admit[Row any](
	ctx context.Context, tx *db.Tx, key secret.SuppressionKey, rows []Row, from func(*Row) (identity.Visitor, identity.Person),
) (identity.Refused, error) {
	if err := tx.JoinWriters(ctx); err != nil {
		return identity.Refused{}, err
	}
	return SendersOf(key, rows, from).Refused(ctx, tx)
}

// Suppressed returns those of a site's visitors for whom nothing may be written. The answer
// holds for as long as tx has the site's rollup lock.
func Suppressed(ctx context.Context, tx *db.Tx, key secret.SuppressionKey, siteID int32, visitorIDs []string) (map[string]bool, error) {
	refused, err := SendersOf(key, visitorIDs, func(id *string) (identity.Visitor, identity.Person) {
		return identity.Visitor{SiteID: siteID, ID: *id}, identity.Person{}
	}).Refused(ctx, tx)
	ids := make(map[string]bool, len(refused.Visitors))
	for visitor := range refused.Visitors {
		ids[visitor.ID] = true
	}
	return ids, err
}
