package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/workspace/rounds"
	"github.com/dogear/dogear/internal/workspace/site"
)

// botsMark is the visitor id of a mark that stands for a site's bots.
const botsMark = ""

// RollUp returns once reports include every event that was committed before the call.
func (s *Store) RollUp(ctx context.Context) error {
	return errors.Join(s.analyzeNewEvents(ctx), s.loop().Finish(ctx))
}

// RollUpFor is RollUp for about as long as limit.
func (s *Store) RollUpFor(ctx context.Context, limit time.Duration) error {
	return errors.Join(s.analyzeNewEvents(ctx), s.loop().For(ctx, limit))
}

func (s *Store) loop() rounds.Rollup {
	return rounds.Rollup{Pool: s.pool, Pending: dueSites, Pass: s.rollUpPass}
}

func dueSites(ctx context.Context, queries *db.Queries) ([]int32, error) {
	pending, err := queries.RollupPendingSites(ctx)
	if err != nil {
		return nil, err
	}
	outdated, err := queries.RollupListSitesToRefold(ctx, explore.FoldVersion)
	return slices.Compact(slices.Sorted(slices.Values(append(pending, outdated...)))), err
}

// RollUpPass does a bounded amount of one site's rollup, and reports whether more is waiting.
func (s *Store) RollUpPass(ctx context.Context, siteID int32) (more bool, err error) {
	return s.rollUpPass(ctx, siteID, db.WaitIfLocked, endOfTime.Start(time.UTC))
}

func (s *Store) rollUpPass(ctx context.Context, siteID int32, ifLocked db.IfLocked, dueAt time.Time) (more bool, err error) {
	err = s.changeRollupsOr(ctx, siteID, ifLocked, func(r *rollup) error {
		r.deadline = time.Now().Add(rounds.PassTime)
		// Claimed before any event is read: an event that commits later has a mark that stays.
		c, err := r.claimMarks(ctx, dueAt, s.now(), s.claimSizes.of(siteID))
		if err == nil {
			err = s.count(ctx, r, c.dirty)
			s.claimSizes.learn(siteID, r.batched)
		}
		if err == nil && len(c.dirty) > 0 {
			err = r.putBack(ctx, c, s.now())
		}
		if err == nil {
			err = r.continueRebuild(ctx)
		}
		if more = r.state.RebuildBefore != nil; err == nil && !more && (len(c.dirty) > 0 || c.partial) {
			more, err = r.tx.RollupMarkExistsDue(ctx, siteID, dueAt)
		}
		return err
	})
	return more, err
}

// RollupAge returns how long the oldest event that reports do not yet show has waited.
func (s *Store) RollupAge(ctx context.Context) (time.Duration, error) {
	seconds, err := db.New(s.pool).RollupAge(ctx)
	return time.Duration(seconds * float64(time.Second)), err
}

// IsBehind reports whether a site's reports lack an event that has waited for minutes.
func (s *Store) IsBehind(ctx context.Context, siteID int32) (bool, error) {
	return db.New(s.pool).RollupIsBehind(ctx, siteID)
}

// count leaves in dirty what it had no time for.
func (s *Store) count(ctx context.Context, r *rollup, dirty rounds.VisitorDays) error {
	if err := dirty.KeepCountable(ctx, r.tx, s.key, r.site.ID, r.horizon()); err != nil {
		return err
	}
	err := r.recount(ctx, dirty)
	for visitorID, days := range r.unfinished {
		for _, day := range days {
			dirty.Add(visitorID, day)
		}
	}
	return err
}

// rollup is a transaction that holds a site's rollup lock.
type rollup struct {
	tx    *db.Tx
	site  *site.Site
	state db.RollupState
	// deadline, unless it is zero, is when a recount leaves the rest of its work.
	deadline time.Time
	// unfinished are days that were counted, but not folded before the deadline.
	unfinished rounds.VisitorDays
	// batched is what the batches of the recount have held.
	batched load
	// erasing says that the visitors who are counted again have no event left on those days or later ones.
	erasing bool
	// away says that the site's home is elsewhere. What is here of its retained days is then a copy, and changes no history.
	away bool
	// retained is set while history is changed on behalf of that home.
	retained Retained
}

func (r *rollup) horizon() calendar.Day { return r.state.FrozenBefore }

func (r *rollup) hasTime() bool { return r.deadline.IsZero() || time.Now().Before(r.deadline) }

func (r *rollup) bounds(day calendar.Day) (start, end time.Time) {
	return calendar.Range{From: day, To: day}.Bounds(r.site.Zone)
}

// changeRollups runs fn under a site's rollup lock, with the site's current settings in force.
func (s *Store) changeRollups(ctx context.Context, siteID int32, fn func(*rollup) error) error {
	return s.changeRollupsOr(ctx, siteID, db.WaitIfLocked, fn)
}

func (s *Store) changeRollupsOr(ctx context.Context, siteID int32, ifLocked db.IfLocked, fn func(*rollup) error) error {
	err := rounds.Locked(ctx, s.pool, siteID, ifLocked, func(tx *db.Tx) error {
		current, err := site.FromRow(tx.SiteGet(ctx, siteID))
		if err != nil || current.Deleted {
			return err
		}
		saved, err := tx.RollupStateGet(ctx, siteID)
		if err != nil && !db.IsMissing(err) {
			return err
		}
		places, err := store.ReadPlaces(ctx, tx.Queries, siteID)
		if err != nil {
			return err
		}
		r := &rollup{tx: tx, site: current, state: saved, unfinished: rounds.VisitorDays{}, away: places.Of(siteID).Home != store.Postgres}
		// A site's first horizon has no day before it, so either store may set it.
		if r.state.SiteID = siteID; !r.away || r.horizon() == 0 {
			if err := r.freezeBefore(ctx, current.Horizon(s.now())); err != nil {
				return err
			}
		}
		r.followFold()
		if err := r.followSettings(ctx); err != nil {
			return err
		}
		if err := fn(r); err != nil || r.state == saved {
			return err
		}
		return tx.RollupStateSave(ctx, db.RollupStateSaveParams(r.state))
	})
	if err != nil {
		return fmt.Errorf("roll up site %d: %w", siteID, err)
	}
	return nil
}
