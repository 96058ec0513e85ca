package clickhouse

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/postgres"
)

// GoodBatch is how many events outweigh what an insert costs by itself.
const GoodBatch = 8000

// Append stores events here whatever their sites' places, and as they are. It is for copies.
func (s *Store) Append(ctx context.Context, events []event.Event) (receipt event.Receipt, err error) {
	receipt.Refused, err = s.history.Admit(ctx, events, func(tx *db.Tx, admitted []event.Event) (err error) {
		receipt.Stored, err = s.Insert(ctx, tx, admitted)
		return err
	})
	return receipt, err
}

// Insert implements postgres.Elsewhere. It looks for events that are stored already only so as to count the new ones:
// two rows of one event are one to every reader, before a merge too.
func (s *Store) Insert(ctx context.Context, tx *db.Tx, events []event.Event) (int64, error) {
	fresh, err := s.withoutStored(ctx, events)
	if err != nil || (len(fresh) == 0 && len(events) > 0) {
		return 0, err
	}
	return Beacons{s}.Insert(ctx, tx, fresh)
}

// Beacons is the postgres.Elsewhere of a collector. It spares each write a query, and so counts a retry as stored.
type Beacons struct{ *Store }

// Insert of no events asks whether ClickHouse answers.
func (b Beacons) Insert(ctx context.Context, tx *db.Tx, events []event.Event) (int64, error) {
	if len(events) == 0 {
		_, err := b.query().exists(ctx, eventsTable.name, "site = 0")
		return 0, err
	}
	state, err := tx.ClickHouseStateGet(ctx)
	if err != nil {
		return 0, err
	}
	rows := make(wire.Rows, 0, 256*len(events))
	for i, at := range b.placesOf(events) {
		rows.Uint(4, uint64(state.Epoch))
		rows.Uint(4, uint64(at.hour))
		rows.Uint(8, at.visitor)
		writeEvent(&rows, &events[i])
	}
	return int64(len(events)), b.insert(ctx, &eventsTable, rows)
}

func (s *Store) insert(ctx context.Context, t *table, rows wire.Rows) error {
	return s.client.Insert(ctx, s.spread(t.name), t.names(), rows)
}

// placesOf returns where each of events lies among its site's.
func (s *Store) placesOf(events []event.Event) []visitorHour {
	hasher, places := s.key.Hasher(), make([]visitorHour, len(events))
	for i := range events {
		if places[i].hour = hourOf(events[i].At); i > 0 && events[i].VisitorID == events[i-1].VisitorID {
			places[i].visitor = places[i-1].visitor
		} else {
			places[i].visitor = visitorKey(hasher, events[i].VisitorID)
		}
	}
	return places
}

type eventKey struct {
	postgres.SiteTime
	id event.ID
}

func keyOf(e *event.Event) eventKey {
	return eventKey{postgres.SiteTime{SiteID: e.SiteID, Ms: e.At.UnixMilli()}, e.ID}
}

const eventKeyColumns = "site, toUnixTimestamp64Milli(ts), id"

func readEventKey(r *wire.Reader) eventKey {
	return eventKey{postgres.SiteTime{SiteID: int32(r.Uint(4)), Ms: r.Int()}, readID(r)}
}

// withoutStored also leaves out the repeats among events.
func (s *Store) withoutStored(ctx context.Context, events []event.Event) ([]event.Event, error) {
	if len(events) == 0 {
		return nil, nil
	}
	times, known := make([]postgres.SiteTime, len(events)), make(map[eventKey]bool, len(events))
	for i := range events {
		times[i] = keyOf(&events[i]).SiteTime
	}
	if err := s.eachKeyAt(ctx, times, func(key eventKey) { known[key] = true }); err != nil {
		return nil, err
	}
	fresh := make([]event.Event, 0, len(events))
	for i := range events {
		if key := keyOf(&events[i]); !known[key] {
			known[key], fresh = true, append(fresh, events[i])
		}
	}
	return fresh, nil
}

// Find implements postgres.Elsewhere.
func (s *Store) Find(ctx context.Context, at []postgres.SiteTime) (map[postgres.SiteTime][]event.ID, error) {
	found := map[postgres.SiteTime][]event.ID{}
	return found, s.eachKeyAt(ctx, at, func(key eventKey) { found[key.SiteTime] = append(found[key.SiteTime], key.id) })
}

// eachKeyAt gives fn the events at those times. It may give more, where the times are of several sites.
func (s *Store) eachKeyAt(ctx context.Context, at []postgres.SiteTime, fn func(eventKey)) error {
	if len(at) == 0 {
		return nil
	}
	sites, hours, times := map[int32]bool{}, map[int64]bool{}, map[int64]bool{}
	for _, t := range at {
		sites[t.SiteID], hours[hourOf(time.UnixMilli(t.Ms))], times[t.Ms] = true, true, true
	}
	q := s.query()
	return q.whole(ctx, "SELECT "+eventKeyColumns+" FROM $events WHERE "+and(
		"site IN "+wire.Numbers(&q.Args, "Int32", slices.Collect(maps.Keys(sites))),
		"hour IN "+wire.Numbers(&q.Args, "UInt32", slices.Collect(maps.Keys(hours))),
		"toUnixTimestamp64Milli(ts) IN "+wire.Numbers(&q.Args, "Int64", slices.Collect(maps.Keys(times))),
	), func(r *wire.Reader) { fn(readEventKey(r)) })
}
