package postgres

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/workspace/erasure"
	"github.com/dogear/dogear/internal/workspace/identity"
)

// Elsewhere is ClickHouse, as a writer of events sees it.
type Elsewhere interface {
	// Insert stores events that tx has admitted, and returns how many were new.
	Insert(ctx context.Context, tx *db.Tx, events []event.Event) (int64, error)
	// Find returns the ids of the events that are stored at just those times.
	Find(ctx context.Context, at []SiteTime) (map[SiteTime][]event.ID, error)
}

// SiteTime is a Unix millisecond of one site.
type SiteTime struct {
	SiteID int32
	Ms     int64
}

// Routing returns a store on the same database whose Append and Intake send each event where its site's place says.
func (s *Store) Routing(elsewhere Elsewhere) *Store {
	routing := New(s.pool, s.key, s.now)
	routing.elsewhere = elsewhere
	return routing
}

// route is appendAfter for two stores. Pins and sessions are committed first, since a retry must find them if the events are there.
func (s *Store) route(ctx context.Context, events []event.Event, screens bool, prepare preparation) (receipt event.Receipt, err error) {
	screened := events
	if screens {
		err = db.Write(ctx, s.pool, func(tx *db.Tx) (err error) {
			screened, err = s.screen(ctx, tx, events, prepare, &receipt)
			return err
		})
	}
	if err != nil {
		return event.Receipt{}, fmt.Errorf("store events: %w", err)
	}
	refused, err := s.Admit(ctx, screened, func(tx *db.Tx, admitted []event.Event) (err error) {
		receipt.Stored, err = s.insertInPlace(ctx, tx, admitted)
		return err
	})
	if err != nil {
		return event.Receipt{}, err
	}
	receipt.Refused = refused.And(receipt.Refused)
	return receipt, nil
}

// insertInPlace returns how many events were new to their sites' homes.
func (s *Store) insertInPlace(ctx context.Context, tx *db.Tx, events []event.Event) (stored int64, err error) {
	insert := map[store.Kind]func([]event.Event) (int64, error){
		store.ClickHouse: func(some []event.Event) (int64, error) { return s.elsewhere.Insert(ctx, tx, some) },
		store.Postgres: func(some []event.Event) (int64, error) {
			return tx.EventInsert(ctx, insertParams(some, erasure.Senders{}))
		},
	}
	if len(events) == 0 { // a check of readiness
		return insert[store.ClickHouse](nil)
	}
	siteIDs := slices.Compact(column(events, func(e *event.Event) int32 { return e.SiteID }))
	places, err := store.ReadPlaces(ctx, tx.Queries, siteIDs...)
	if err != nil {
		return 0, err
	}
	byPlace := map[store.Place][]event.Event{}
	if place := places.Of(siteIDs[0]); !slices.ContainsFunc(siteIDs, func(id int32) bool { return places.Of(id) != place }) {
		byPlace[place], events = events, nil
	}
	for i := range events {
		place := places.Of(events[i].SiteID)
		byPlace[place] = append(byPlace[place], events[i])
	}
	// In one order, or two writers that carry the same events could deadlock.
	for _, place := range slices.SortedFunc(maps.Keys(byPlace), func(a, b store.Place) int { return cmp.Or(cmp.Compare(a.Home, b.Home), cmp.Compare(a.Other, b.Other)) }) {
		count, err := insert[place.Home](byPlace[place])
		if stored += count; err == nil && place.Other == store.Filling {
			_, err = insert[place.Home.Other()](byPlace[place])
		}
		if err != nil {
			return 0, err
		}
	}
	return stored, nil
}

// Admit gives write those of events that may be stored, at their pinned times. Until write has returned,
// no erasure is recorded and no site changes its place. After an error, write may have been outside that guard.
func (s *Store) Admit(ctx context.Context, events []event.Event, write func(*db.Tx, []event.Event) error) (refused identity.Refused, err error) {
	err = db.Write(ctx, s.pool, func(tx *db.Tx) (err error) {
		if refused, err = erasure.Admit(ctx, tx, s.key, events, (*event.Event).From); err != nil {
			return err
		}
		if refused.Any() {
			events = without(events, func(e *event.Event) bool { return refused.Has(e.From()) })
		}
		if events, err = atPinnedTimes(ctx, tx, events); err != nil {
			return err
		}
		return write(tx, events)
	})
	if err != nil {
		return refused, fmt.Errorf("store events: %w", err)
	}
	return refused, nil
}

func atPinnedTimes(ctx context.Context, tx *db.Tx, events []event.Event) ([]event.Event, error) {
	pins, err := tx.EventPinList(ctx,
		column(events, func(e *event.Event) int32 { return e.SiteID }), column(events, func(e *event.Event) [16]byte { return e.ID }))
	if len(pins) == 0 {
		return events, err
	}
	times := make(map[siteKey]time.Time, len(pins))
	for _, pin := range pins {
		times[siteKey{pin.SiteID, pin.ID}] = pin.Ts.UTC()
	}
	events = slices.Clone(events)
	for i := range events {
		if at, pinned := times[siteKey{events[i].SiteID, events[i].ID}]; pinned {
			events[i].At = at
		}
	}
	return events, err
}

// findElsewhere is Elsewhere.Find, and finds nothing in a store that has none. It does not ask about sites that are only here.
func (s *Store) findElsewhere(ctx context.Context, tx *db.Tx, at []SiteTime) (map[SiteTime][]event.ID, error) {
	if s.elsewhere == nil || len(at) == 0 {
		return map[SiteTime][]event.ID{}, nil
	}
	places, err := store.ReadPlaces(ctx, tx.Queries, column(at, func(t *SiteTime) int32 { return t.SiteID })...)
	if err != nil {
		return nil, err
	}
	return s.elsewhere.Find(ctx, slices.DeleteFunc(at, func(t SiteTime) bool { return places.Of(t.SiteID).Home == store.Postgres }))
}
