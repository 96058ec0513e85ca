package erasure

import (
	"context"
	"fmt"
	"slices"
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
	return Refused(ctx, tx, key, rows, from)
}

// Hashes is for an INSERT that makes Admit's check itself, in a later statement than JoinWriters. It returns the hash of each
// row's visitor, and of its person or nil. If no row has a person, persons is empty.
func Hashes[Row any](key secret.SuppressionKey, rows []Row, from func(*Row) (identity.Visitor, identity.Person)) (visitors, persons [][]byte) {
	hasher := key.Hasher()
	visitors = make([][]byte, len(rows))
	for i := range rows {
		visitor, person := from(&rows[i])
		if visitors[i] = hasher.Visitor(visitor.ID); person.ID == "" {
			continue
		}
		if persons == nil {
			persons = make([][]byte, len(rows))
		}
		persons[i] = hasher.Person(person.ID)
	}
	return visitors, persons
}

// Refused is the check of Admit without its lock. Whoever it names stays refused, but others may be by the time it returns.
func Refused[Row any](
	ctx context.Context, tx *db.Tx, key secret.SuppressionKey, rows []Row, from func(*Row) (identity.Visitor, identity.Person),
) (identity.Refused, error) {
	visitors, persons := make([]identity.Visitor, len(rows)), []identity.Person(nil)
	for i := range rows {
		var person identity.Person
		if visitors[i], person = from(&rows[i]); person.ID != "" {
			persons = append(persons, person)
		}
	}
	// One sender's rows mostly come together.
	return match(ctx, tx, key, slices.Compact(visitors), slices.Compact(persons))
}

// Suppressed returns those of a site's visitors for whom nothing may be written. The answer
// holds for as long as tx has the site's rollup lock.
func Suppressed(ctx context.Context, tx *db.Tx, key secret.SuppressionKey, siteID int32, visitorIDs []string) (map[string]bool, error) {
	visitors := make([]identity.Visitor, len(visitorIDs))
	for i, id := range visitorIDs {
		visitors[i] = identity.Visitor{SiteID: siteID, ID: id}
	}
	refused, err := match(ctx, tx, key, visitors, nil)
	ids := make(map[string]bool, len(refused.Visitors))
	for visitor := range refused.Visitors {
		ids[visitor.ID] = true
	}
	return ids, err
}

func match(
	ctx context.Context, tx *db.Tx, key secret.SuppressionKey, visitors []identity.Visitor, persons []identity.Person,
) (identity.Refused, error) {
	siteIDs, hashes := make([]int32, 0, len(visitors)+len(persons)), make([][]byte, 0, len(visitors)+len(persons))
	hasher := key.Hasher()
	for _, visitor := range visitors {
		siteIDs, hashes = append(siteIDs, visitor.SiteID), append(hashes, hasher.Visitor(visitor.ID))
	}
	for _, person := range persons {
		siteIDs, hashes = append(siteIDs, person.SiteID), append(hashes, hasher.Person(person.ID))
	}
	positions, err := tx.SuppressionMatch(ctx, siteIDs, hashes)
	refused := identity.Refused{Visitors: map[identity.Visitor]bool{}, Persons: map[identity.Person]bool{}}
	for _, position := range positions {
		if i := int(position) - 1; i < len(visitors) {
			refused.Visitors[visitors[i]] = true
		} else {
			refused.Persons[persons[i-len(visitors)]] = true
		}
	}
	return refused, err
}
