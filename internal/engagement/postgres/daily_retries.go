package postgres

import (
	"context"
	"slices"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/dailyid"
	"github.com/dogear/dogear/internal/engagement/event"
)

// withoutEarlierTries returns a copy of events, less those that are stored, or come earlier in it, under another salt.
func (s *Store) withoutEarlierTries(ctx context.Context, tx *db.Tx, events []event.Event) ([]event.Event, error) {
	stored, err := s.storedAlike(ctx, tx, events)
	if err != nil || stored == nil {
		return slices.Clone(events), err
	}
	return without(events, func(e *event.Event) bool {
		key := alikeKey(e.SiteID, e.ID)
		if e.SessionID == "" && slices.ContainsFunc(stored[key], func(id event.ID) bool { return dailyid.IsRetry(id, e.ID) }) {
			return true
		}
		stored[key] = append(stored[key], e.ID)
		return false
	}), nil
}

// alikeKey is the same for all events that were sent alike.
func alikeKey(siteID int32, id event.ID) siteKey {
	low, _ := dailyid.Alike(id)
	return siteKey{siteID, low}
}

// storedAlike returns, by alikeKey, the stored ids that may be earlier tries of events. It is nil if none can have had one.
func (s *Store) storedAlike(ctx context.Context, tx *db.Tx, events []event.Event) (map[siteKey][]event.ID, error) {
	var query db.DailyEventListAlikeParams
	var times []SiteTime
	lookAt := func(siteID int32, id event.ID, at time.Time) {
		low, high := dailyid.Alike(id)
		query.SiteID, query.Ts = append(query.SiteID, siteID), append(query.Ts, at)
		query.Low, query.High = append(query.Low, low), append(query.High, high)
		times = append(times, SiteTime{siteID, at.UnixMilli()})
	}
	for i := range events {
		if e := &events[i]; e.SentAt != nil {
			lookAt(e.SiteID, e.ID, *e.SentAt)
		}
	}
	if len(times) == 0 {
		return nil, nil //nolint:nilnil // most batches
	}
	// A pin says only where to look. With two stores it is committed first, and its event may never have followed.
	pins, err := tx.DailyPinListAlike(ctx, query.SiteID, query.Low, query.High)
	if err != nil {
		return nil, err
	}
	for _, pin := range pins {
		lookAt(pin.SiteID, pin.ID, pin.Ts)
	}
	// The span lets TimescaleDB plan for a chunk or two.
	query.Earliest, query.Latest = slices.MinFunc(query.Ts, time.Time.Compare), slices.MaxFunc(query.Ts, time.Time.Compare)
	here, err := tx.DailyEventListAlike(ctx, query)
	if err != nil {
		return nil, err
	}
	elsewhere, err := s.findElsewhere(ctx, tx, times)
	stored := map[siteKey][]event.ID{}
	add := func(siteID int32, id event.ID) {
		stored[alikeKey(siteID, id)] = append(stored[alikeKey(siteID, id)], id)
	}
	for _, row := range here {
		add(row.SiteID, row.ID)
	}
	for at, ids := range elsewhere {
		for _, id := range ids {
			add(at.SiteID, id)
		}
	}
	return stored, err
}
