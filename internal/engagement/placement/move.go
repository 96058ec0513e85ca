package placement

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/erasure"
	"github.com/dogear/dogear/internal/workspace/site"
)

const (
	// maxRounds is how often a move compares the stores before it gives up.
	maxRounds = 5
	// switchTime bounds how long beacons wait while the last differences are compared.
	switchTime = 3 * time.Second
)

// Move is the work on one site's two copies. It can be interrupted anywhere, and then run again.
type Move struct {
	Site *site.Site
	// FinishErasures is called before each comparison: one store may still have what the other refuses.
	FinishErasures func(context.Context) error
	// Copied, unless it is nil, hears of each so many events that were new to a store.
	Copied func(events int64)
}

// moving is one under way.
type moving struct {
	*Stores
	Move
	place store.Place
	// horizon is the site's first day that was not frozen at the start.
	horizon calendar.Day
}

// locked runs work unless the site is being moved or imported into. An import that is undone must leave both stores.
func (s *Stores) locked(ctx context.Context, move Move, work func(*moving) error) error {
	err := db.Write(ctx, s.pool, func(tx *db.Tx) (err error) {
		if err := tx.LockOr(ctx, db.ImportLock(move.Site.ID), db.SkipIfLocked); err != nil {
			return err
		}
		m := &moving{Stores: s, Move: move}
		if m.place, err = s.PlaceOf(ctx, move.Site.ID); err != nil {
			return err
		}
		// A site that has had no event gets its horizon.
		if err := s.postgres.FollowSettings(ctx, move.Site.ID); err != nil {
			return err
		}
		state, err := db.New(s.pool).RollupStateGet(ctx, move.Site.ID)
		if m.horizon = state.FrozenBefore; err != nil {
			return err
		}
		return work(m)
	})
	if errors.Is(err, db.ErrLocked) {
		return fault.Conflict("another move or an import of this site is under way: try again when it has ended")
	}
	return err
}

// MoveTo makes a store the site's home, once that has the same events and figures as the old one. It returns how many
// events were compared. Collection and reports go on, and the old store keeps its copy. A move the other way is called off.
func (s *Stores) MoveTo(ctx context.Context, to store.Kind, move Move) (compared int64, err error) {
	err = s.locked(ctx, move, func(m *moving) error {
		if m.place.Home == to {
			if m.place.Other != store.Filling {
				return nil
			}
			return m.setPlace(ctx, store.Place{Home: to, Other: store.Left}, nil)
		}
		// From here on both take every new event, so what is copied stays whole.
		if err := m.setPlace(ctx, store.Place{Home: to.Other(), Other: store.Filling}, nil); err != nil {
			return err
		}
		if err := m.fill(ctx, to); err != nil {
			return err
		}
		for round := 1; ; round++ {
			if compared, err = m.compareAndSwitch(ctx, to); !errors.Is(err, errDiffer) || round == maxRounds {
				return err
			}
		}
	})
	return compared, err
}

// setPlace changes it between two writes, if check passes then.
func (m *moving) setPlace(ctx context.Context, place store.Place, check func(context.Context) error) error {
	return db.Write(ctx, m.pool, func(tx *db.Tx) error {
		// Nor may days be frozen meanwhile.
		if err := tx.Lock(ctx, db.RollupLock(m.Site.ID)); err != nil {
			return err
		}
		if live, err := site.FromRow(tx.SiteGet(ctx, m.Site.ID)); err != nil || live.Deleted {
			return cmp.Or(err, fault.NotFound("the site was deleted"))
		}
		if err := erasure.HoldOffWriters(ctx, tx); err != nil {
			return err
		}
		if check != nil {
			if err := check(ctx); err != nil {
				return err
			}
		}
		return place.Save(ctx, tx.Queries, m.Site.ID)
	})
}

func (m *moving) compareAndSwitch(ctx context.Context, to store.Kind) (compared int64, err error) {
	if err := m.FinishErasures(ctx); err != nil {
		return 0, err
	}
	before, err := m.digests(ctx, m.whole())
	// Both ways: a write that failed may have reached only one.
	for _, kind := range []store.Kind{to, to.Other()} {
		if err == nil {
			err = m.copyTo(ctx, kind, before.differing(kind.Other()))
		}
	}
	if err != nil {
		return 0, err
	}
	after, err := m.compareFigures(ctx, before)
	if err != nil {
		return 0, err
	}
	return after.events(to), m.setPlace(ctx, store.Place{Home: to, Other: store.Left}, func(ctx context.Context) error {
		// While events come, the latest quarter hours are alike only when no write is under way.
		waiting, cancel := context.WithTimeout(ctx, switchTime)
		defer cancel()
		for _, span := range after.differing(store.Postgres, store.ClickHouse) {
			now, err := m.digests(waiting, span)
			if waiting.Err() != nil && ctx.Err() == nil {
				return fmt.Errorf("%w, or took over %s to compare", errDiffer, switchTime)
			} else if err != nil {
				return err
			}
			if len(now.differing(store.Postgres, store.ClickHouse)) > 0 {
				return fmt.Errorf("%w in their events from %s", errDiffer, span.start.Format(time.RFC3339))
			}
		}
		return nil
	})
}

// Prune deletes the copy that a move has left, and reports whether there was one. What only that has goes to the home first.
func (s *Stores) Prune(ctx context.Context, move Move) (pruned bool, err error) {
	err = s.locked(ctx, move, func(m *moving) (err error) {
		switch m.place.Other {
		case store.Empty:
			return nil
		case store.Filling:
			return fault.Conflict("its move to %s was not finished: run that again, or call it off with --to %s", m.place.Home.Other(), m.place.Home)
		}
		if err := m.fill(ctx, m.place.Home); err != nil {
			return err
		}
		if pruned = true; m.place.Home == store.ClickHouse {
			err = s.postgres.DropCopy(ctx, m.Site.ID)
		} else {
			err = s.clickHouse.PurgeSite(ctx, m.Site.ID)
		}
		if err != nil {
			return err
		}
		return m.setPlace(ctx, store.Place{Home: m.place.Home, Other: store.Empty}, nil)
	})
	return pruned, err
}

// Adopt makes ClickHouse the home of a site that has just been restored, with no comparison. Prune then brings what Postgres has.
func (s *Stores) Adopt(ctx context.Context, of *site.Site) error {
	m := &moving{Stores: s, Move: Move{Site: of}}
	return m.setPlace(ctx, store.Place{Home: store.ClickHouse, Other: store.Left}, nil)
}
