package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/store"
)

const (
	eventsPerPage = 5000
	// eventsPerQuery is about how many ClickHouse sorts at once, unless one quarter hour has more.
	eventsPerQuery = 100_000
	quarterOfEvent = "toDateTime64(toStartOfFifteenMinutes(ts), 3, 'UTC')"
)

// Digests implements store.EventLog.
func (s *Store) Digests(ctx context.Context, siteID int32, start, end time.Time) (digests []store.Digest, err error) {
	q := s.query()
	err = q.whole(ctx, `SELECT `+quarterOfEvent+` AS quarter, count(), sum(reinterpretAsUInt32(reverse(toFixedString(substring(id, 1, 4), 4))))
		FROM $events FINAL WHERE `+and(q.ofSite(siteID), q.between(start, end))+` GROUP BY quarter ORDER BY quarter`,
		func(r *wire.Reader) {
			digests = append(digests, store.Digest{StartAt: r.Time(), Events: r.Int(), Checksum: r.Int()})
		})
	return digests, err
}

// Counts implements store.EventLog.
func (s *Store) Counts(ctx context.Context, start, end time.Time) (counts []store.QuarterHour, err error) {
	q := s.query()
	err = q.whole(ctx, `SELECT site, `+quarterOfEvent+` AS quarter, count() FROM $events FINAL WHERE `+q.between(start, end)+` GROUP BY site, quarter`,
		func(r *wire.Reader) {
			counts = append(counts, store.QuarterHour{SiteID: int32(r.Uint(4)), StartAt: r.Time(), Events: r.Int()})
		})
	return counts, err
}

// Keys implements store.EventLog.
func (s *Store) Keys(ctx context.Context, siteID int32, after store.Key, end time.Time, most int) (keys []store.Key, err error) {
	q := s.query()
	err = q.whole(ctx, `SELECT ts, id, visitor_id, import_id FROM $events FINAL WHERE `+and(q.ofSite(siteID), q.between(after.At, end),
		or("ts > "+q.Time(after.At), "id > unhex("+q.String(after.ID.Hex())+")"))+` ORDER BY hour, ts, id LIMIT `+q.Uint(uint64(most)),
		func(r *wire.Reader) {
			keys = append(keys, store.Key{At: r.Time(), ID: readID(r), VisitorID: r.Text(), ImportID: r.Int()})
		})
	return keys, err
}

// EventsAt implements store.EventLog.
func (s *Store) EventsAt(ctx context.Context, siteID int32, keys []store.Key) (events []event.Event, err error) {
	q := s.query()
	err = q.eachEvent(ctx, and(q.ofSite(siteID), q.between(keys[0].At, keys[len(keys)-1].At.Add(time.Millisecond))), func(e *event.Event) error {
		if _, wanted := slices.BinarySearchFunc(keys, store.Key{At: e.At, ID: e.ID}, store.Key.Compare); wanted {
			events = append(events, *e)
		}
		return nil
	})
	return events, err
}

// eachEvent gives fn those that meet a condition, in order of time.
func (q *query) eachEvent(ctx context.Context, where string, fn func(*event.Event) error) error {
	var e event.Event
	return q.wholeUntil(ctx, "SELECT "+wholeEvent+" FROM $events FINAL WHERE "+where+" ORDER BY ts, id", func(r *wire.Reader) error {
		if readEvent(r, eventFields, &e); r.Err() != nil {
			return r.Err()
		}
		return fn(&e)
	})
}

var errEnough = errors.New("the reader wants no more")

// EventsBetween implements store.EventLog.
func (s *Store) EventsBetween(ctx context.Context, siteID int32, start, end time.Time) iter.Seq2[[]event.Event, error] {
	return func(yield func([]event.Event, error) bool) {
		var page []event.Event
		take := func(e *event.Event) error {
			if page = append(page, *e); len(page) == eventsPerPage {
				if !yield(page, nil) {
					return errEnough
				}
				page = nil
			}
			return nil
		}
		quarters, err := s.Digests(ctx, siteID, start, end)
		for from := start; err == nil && len(quarters) > 0; {
			until := end
			for events := int64(0); events < eventsPerQuery && len(quarters) > 0; quarters = quarters[1:] {
				events += quarters[0].Events
			}
			if len(quarters) > 0 {
				until = quarters[0].StartAt
			}
			q := s.query()
			from, err = until, q.eachEvent(ctx, and(q.ofSite(siteID), q.between(from, until)), take)
		}
		if err == nil && len(page) > 0 {
			yield(page, nil)
		} else if err != nil && !errors.Is(err, errEnough) {
			yield(nil, fmt.Errorf("read events: %w", err))
		}
	}
}
