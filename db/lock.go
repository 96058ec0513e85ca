package db

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
)

// Lock names an advisory lock, which is held until its transaction ends. Take it
// in a statement of its own: a statement's snapshot is older than any lock that it
// waits for. Whoever needs a RollupLock and the WritersLock takes them in that order.
type Lock struct {
	class, id int32
}

// lockClass keeps Dogear's locks apart from other programs'. It spells "dog" in ASCII.
const lockClass = 0x646f67 << 8

var (
	// MigrationLock lets one node at a time migrate.
	MigrationLock = Lock{lockClass, 1}
	// WritersLock is shared by everything that stores raw events. Taking it alone
	// waits for those writes, and holds off new ones until they can see the result.
	WritersLock = Lock{lockClass, 2}
	// ReconcileLock lets one node at a time reconcile the stores.
	ReconcileLock = Lock{lockClass, 3}
	// MirrorSetupLock lets one node at a time set up the mirror.
	MirrorSetupLock = Lock{lockClass, 4}
	// MirrorSitesLock lets one node at a time change the mirror's sites.
	MirrorSitesLock = Lock{lockClass, 5}
	// MirrorCopyLock keeps nodes from copying the same events to the mirror at once.
	MirrorCopyLock = Lock{lockClass, 6}
	// MirrorImportsLock keeps nodes from copying the same import to the mirror at once.
	MirrorImportsLock = Lock{lockClass, 9}
	// FoldPlanLock is held by whoever turns ClickHouse's new events into steps.
	FoldPlanLock = Lock{lockClass, 10}
	// ClickHouseChangeLock is held by whoever changes ClickHouse's tables, or deletes from them.
	ClickHouseChangeLock = Lock{lockClass, 11}
	// ClickHouseExpiryLock is shared by backups, and keeps retention and purges from deleting what they have yet to read.
	ClickHouseExpiryLock = Lock{lockClass, 12}
)

// RollupLock is held by whoever changes a site's rollups or working tables.
func RollupLock(siteID int32) Lock { return Lock{lockClass + 1, siteID} }

// NamesLock is held by whoever changes a site's event and property names. It is the last lock that a transaction takes.
func NamesLock(siteID int32) Lock { return Lock{lockClass + 5, siteID} }

// ImportLock is held, on a connection of its own, by whoever runs or undoes one of a site's imports.
func ImportLock(siteID int32) Lock { return Lock{lockClass + 14, siteID} }

// LockDailySites waits until tx alone may store the events of these sites that came without a session.
// Take the WritersLock first.
func (tx *Tx) LockDailySites(ctx context.Context, siteIDs []int32) error {
	return tx.LockTakeEach(ctx, lockClass+12, slices.Compact(slices.Sorted(slices.Values(siteIDs))))
}

// ProbeLock is a lock that nothing else takes, for finding out whether two pools lead to one database.
func ProbeLock() Lock { return Lock{lockClass + 9, rand.Int32()} }

// Lock waits until tx alone holds lock.
func (tx *Tx) Lock(ctx context.Context, lock Lock) error {
	return tx.LockTake(ctx, lock.class, lock.id)
}

// LockSessions waits until tx alone may give times to the events of these sessions, which are hashes. Sessions share
// 256 locks, so that a large commit cannot fill Postgres's table of them. Take the WritersLock first.
func (tx *Tx) LockSessions(ctx context.Context, sessions [][16]byte) error {
	ids := make([]int32, len(sessions))
	for i, session := range sessions {
		ids[i] = int32(session[0])
	}
	slices.Sort(ids)
	return tx.LockTakeEach(ctx, lockClass+8, slices.Compact(ids))
}

// TryLock takes lock if nobody holds it.
func (tx *Tx) TryLock(ctx context.Context, lock Lock) (bool, error) {
	return tx.LockTry(ctx, lock.class, lock.id)
}

// IfLocked says what to do about a lock that another transaction holds.
type IfLocked bool

// The choices.
const (
	WaitIfLocked IfLocked = true
	SkipIfLocked IfLocked = false
)

// ErrLocked is the result of SkipIfLocked.
var ErrLocked = errors.New("another transaction holds the lock")

// LockOr is Lock or TryLock, for work that some callers must finish and others can leave.
func (tx *Tx) LockOr(ctx context.Context, lock Lock, ifLocked IfLocked) error {
	if ifLocked == WaitIfLocked {
		return tx.Lock(ctx, lock)
	}
	return errUnless(tx.TryLock(ctx, lock))
}

// ShareOr is LockOr for a share of lock.
func (tx *Tx) ShareOr(ctx context.Context, lock Lock, ifLocked IfLocked) error {
	if ifLocked == WaitIfLocked {
		return tx.LockShare(ctx, lock.class, lock.id)
	}
	return errUnless(tx.LockTryShare(ctx, lock.class, lock.id))
}

// VisitorLocks is how many workers can fold one site's visitors in ClickHouse at once.
const VisitorLocks = 32

// LockVisitorsOr is LockOr for a site's VisitorLocks from first to last. Take a share of the site's RollupLock first.
func (tx *Tx) LockVisitorsOr(ctx context.Context, siteID, first, last int32, ifLocked IfLocked) error {
	var ids []int32
	for lock := first; lock <= last; lock++ {
		ids = append(ids, siteID*VisitorLocks+lock)
	}
	if ifLocked == WaitIfLocked {
		return tx.LockTakeEach(ctx, lockClass+16, ids)
	}
	return errUnless(tx.LockTryEach(ctx, lockClass+16, ids))
}

func errUnless(taken bool, err error) error {
	if err == nil && !taken {
		return ErrLocked
	}
	return err
}

// JoinWriters takes a share of the WritersLock, and makes sure that tx is on disk
// when its commit returns even if the server is set not to wait.
func (tx *Tx) JoinWriters(ctx context.Context) error {
	return tx.LockShareDurably(ctx, WritersLock.class, WritersLock.id)
}
