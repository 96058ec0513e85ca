package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/workspace/rounds"
	"github.com/dogear/dogear/internal/workspace/site"
)

// stepTimeout bounds how long a ClickHouse that has stopped answering keeps a site's erasures from being recorded.
const stepTimeout = 2 * time.Minute

// RollUp returns once reports include every event that was stored before the call.
func (s *Store) RollUp(ctx context.Context) error {
	if err := s.plan(ctx, db.WaitIfLocked); err != nil {
		return err
	}
	return s.loop().Finish(ctx)
}

// RollUpFor is RollUp for about as long as limit.
func (s *Store) RollUpFor(ctx context.Context, limit time.Duration) error {
	return errors.Join(s.plan(ctx, db.SkipIfLocked), s.Help(ctx, limit))
}

// Help takes steps that are planned, for about as long as limit. Any number of nodes can, on one site too.
func (s *Store) Help(ctx context.Context, limit time.Duration) error { return s.loop().For(ctx, limit) }

func (s *Store) loop() rounds.Rollup {
	pending := func(ctx context.Context, queries *db.Queries) ([]int32, error) { return queries.FoldStepListSites(ctx) }
	return rounds.Rollup{Pool: s.pool, Pending: pending, Pass: s.rollUpPass}
}

// rollUpPass takes the first of a site's steps whose visitors no other worker has.
func (s *Store) rollUpPass(ctx context.Context, siteID int32, ifLocked db.IfLocked, dueAt time.Time) (more bool, err error) {
	steps, err := db.New(s.pool).FoldStepListNext(ctx, siteID, dueAt)
	locked := map[[2]int32]bool{}
	for i := range steps {
		if locks := locksOf(&steps[i]); !locked[locks] {
			if err = s.take(ctx, joinable(steps[i:]), ifLocked); !errors.Is(err, db.ErrLocked) {
				break
			}
			locked[locks] = true
		}
	}
	if err != nil {
		return false, fmt.Errorf("roll up site %d: %w", siteID, err)
	}
	return len(steps) > 0, nil
}

// locksOf returns the first and the last of the db.VisitorLocks that cover a step's visitors.
func locksOf(step *db.FoldStep) [2]int32 {
	first := int32(int64(step.Share) * db.VisitorLocks / int64(step.Shares))
	return [2]int32{first, first + max(db.VisitorLocks/step.Shares, 1) - 1}
}

// joinable returns the first of steps, and the others that it can take along. So a rollup that is behind does fewer, larger steps.
func joinable(steps []db.FoldStep) (joined []db.FoldStep) {
	var events int64
	for _, step := range steps {
		first := steps[0]
		alike := step.FromDay == first.FromDay && step.ToDay == first.ToDay && step.Share == first.Share && step.Shares == first.Shares
		if len(joined) == 0 || (alike && step.Rebuild == first.Rebuild && events+step.Events <= 2*stepEvents) {
			joined, events = append(joined, step), events+step.Events
		}
	}
	return joined
}

// take does some steps as one. They stay due unless all their rows are stored, and doing them again changes nothing.
func (s *Store) take(ctx context.Context, steps []db.FoldStep, ifLocked db.IfLocked) error {
	siteID, locks := steps[0].SiteID, locksOf(&steps[0])
	return db.Write(ctx, s.pool, func(tx *db.Tx) error {
		if err := tx.ShareOr(ctx, db.RollupLock(siteID), ifLocked); err != nil {
			return err
		}
		if err := tx.LockVisitorsOr(ctx, siteID, locks[0], locks[1], ifLocked); err != nil {
			return err
		}
		var ids []int64
		for _, step := range steps {
			ids = append(ids, step.ID)
		}
		steps, err := tx.FoldStepTake(ctx, ids)
		if err != nil || len(steps) == 0 {
			return err
		}
		of, err := site.FromRow(tx.SiteGet(ctx, siteID))
		if err != nil || of.Deleted {
			return err
		}
		state, err := tx.RollupStateGet(ctx, siteID)
		if err != nil {
			return err
		}
		step := steps[0]
		step.Since = slices.MinFunc(steps, func(a, b db.FoldStep) int { return a.Since.Compare(b.Since) }).Since
		step.Until = slices.MaxFunc(steps, func(a, b db.FoldStep) int { return a.Until.Compare(b.Until) }).Until
		ctx, cancel := context.WithTimeout(ctx, stepTimeout)
		defer cancel()
		return s.newFolding(tx, of, state.FrozenBefore).do(ctx, &step)
	})
}

// RollupAge returns how long the oldest event that reports do not yet show has waited.
func (s *Store) RollupAge(ctx context.Context) (time.Duration, error) { return s.age(ctx, 0) }

// IsBehind implements store.Status.
func (s *Store) IsBehind(ctx context.Context, siteID int32) (bool, error) {
	age, err := s.age(ctx, siteID)
	return age > 5*time.Minute, err
}

// age is of one site, or with 0 of all.
func (s *Store) age(ctx context.Context, siteID int32) (time.Duration, error) {
	queries, q := db.New(s.pool), s.query()
	state, err := queries.ClickHouseStateGet(ctx)
	if err != nil {
		return 0, err
	}
	seconds, err := queries.FoldStepAge(ctx, siteID)
	if err != nil {
		return 0, err
	}
	where := "inserted > " + q.Time(state.PlannedThrough)
	if siteID != 0 {
		where = and(where, q.ofSite(siteID))
	}
	err = q.whole(ctx, "SELECT max(dateDiff('millisecond', inserted, now64(3))) / 1000 FROM $events WHERE "+where,
		func(r *wire.Reader) { seconds = max(seconds, r.Float()) })
	return time.Duration(seconds * float64(time.Second)), err
}
