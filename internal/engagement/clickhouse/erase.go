package clickhouse

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/postgres"
	"github.com/dogear/dogear/internal/engagement/tally"
	"github.com/dogear/dogear/internal/workspace/site"
)

// ShutOutLateWrites returns once no write can land that was admitted before the call.
func (s *Store) ShutOutLateWrites(ctx context.Context) error {
	return s.changing(ctx, func() error { return s.fence(ctx) })
}

// erasing is the deletion of some visitors of one site.
type erasing struct {
	*Store
	q          *query
	site       *site.Site
	visitorIDs []string
	// theirs is the condition that a row of any table is one of theirs.
	theirs, others string
}

// Purge deletes every row of some visitors whom Postgres has suppressed, with one mutation for each table. It returns
// once those are gone from disk. Each step can be repeated, since what it goes by is deleted later.
func (s *Store) Purge(ctx context.Context, of *site.Site, visitorIDs []string) error {
	q := s.query()
	visitors := s.amongVisitors(q, visitorIDs)
	e := &erasing{Store: s, q: q, site: of, visitorIDs: visitorIDs, theirs: and(q.ofSite(of.ID), visitors), others: "NOT (" + visitors + ")"}
	err := s.changing(ctx, func() (err error) {
		for _, step := range []func(context.Context) error{s.fence, e.cancelReturns, e.replaceFacts, e.unpin, e.forgetNames, e.deleteRows} {
			if err := step(ctx); err != nil {
				return err
			}
		}
		return s.history.CorrectCreditFrom(ctx, of.ID, s.retainedOf)
	})
	if err == nil {
		err = s.awaitRemoval(ctx)
	}
	if err != nil {
		return fmt.Errorf("erase from ClickHouse: %w", err)
	}
	return nil
}

func (e *erasing) cancelReturns(ctx context.Context) error {
	state, err := db.New(e.pool).RollupStateGet(ctx, e.site.ID)
	if db.IsMissing(err) { // nothing is folded yet
		return nil
	} else if err != nil {
		return err
	}
	done, err := db.New(e.pool).ErasureListReturnsCancelled(ctx, e.site.ID)
	if err != nil {
		return err
	}
	cancelled := make([]uint64, len(done))
	for i, hash := range done {
		cancelled[i] = keyOfHash(hash)
	}
	firsts := map[postgres.ScopeDay]content.Reach{}
	err = retainedDays{e.Store, e.site}.eachNextVisit(ctx, e.q, and(e.theirs, "visitor NOT IN "+e.q.visitors(cancelled)), state.FrozenBefore-1, false,
		func(first postgres.ScopeDay, reach content.Reach) { addReach(firsts, first, reach) })
	if err != nil || len(firsts) == 0 {
		return err
	}
	return e.history.CancelReturns(ctx, e.site.ID, e.visitorIDs, firsts)
}

// replaceFacts gives the pages that they described the latest facts of anybody else.
func (e *erasing) replaceFacts(ctx context.Context) error {
	if err := e.q.delete(ctx, &factsTable, e.theirs); err != nil {
		return err
	}
	const describes = "type = 'pageview' AND NOT is_bot AND (title != '' OR page != '')"
	var paths []string
	err := e.q.whole(ctx, "SELECT DISTINCT path FROM $events WHERE "+and(e.theirs, describes), func(r *wire.Reader) { paths = append(paths, r.Text()) })
	if err != nil || len(paths) == 0 {
		return err
	}
	facts := tally.Facts{}
	err = e.q.whole(ctx, `SELECT said.1, path, host, argMax((said.2, toUnixTimestamp64Milli(ts), id, visitor_id), (ts, id))
		FROM $events ARRAY JOIN [('title', title), ('page', page)] AS said
		WHERE `+and(e.q.ofSite(e.site.ID), e.others, describes, "path IN "+e.q.Strings(paths), "said.2 != ''")+` GROUP BY said.1, path, host`,
		func(r *wire.Reader) {
			key, fact := readFact(r)
			fact.VisitorID = r.Text()
			facts[key] = fact
		})
	if err != nil {
		return err
	}
	return e.writing(ctx, func(ctx context.Context, state db.ClickHouseStateGetRow) error {
		return e.insertFacts(ctx, state.Epoch, e.site.ID, facts)
	})
}

// pinsAtOnce is how many ids one statement looks for among the pins.
const pinsAtOnce = 10_000

func (e *erasing) unpin(ctx context.Context) error {
	var ids [][16]byte
	queries := db.New(e.pool)
	err := e.q.shardedUntil(ctx, "SELECT id FROM $events WHERE "+e.theirs, func(r *wire.Reader) (err error) {
		if ids = append(ids, readID(r)); len(ids) == pinsAtOnce {
			ids, err = nil, queries.EventPinDelete(ctx, e.site.ID, ids)
		}
		return err
	})
	if err != nil {
		return err
	}
	return queries.EventPinDelete(ctx, e.site.ID, ids)
}

func (e *erasing) forgetNames(ctx context.Context) error {
	used, err := e.q.namesOf(ctx, e.site.ID, e.theirs)
	if err != nil {
		return err
	}
	return e.forgetNamesUnless(ctx, e.q, e.site, slices.Collect(maps.Keys(used)), e.others)
}

func (e *erasing) deleteRows(ctx context.Context) (err error) {
	for i := 0; err == nil && i < len(visitorTables); i++ {
		err = e.q.delete(ctx, visitorTables[i], e.theirs)
	}
	return err
}
