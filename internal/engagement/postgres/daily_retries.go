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
	if !slices.ContainsFunc(events, func(e event.Event) bool { return e.SentAt != nil }) {
		return slices.Clone(events), nil
	}
	stored, err := s.storedAlike(ctx, tx, events)
	if err != nil {
		return nil, err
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

// storedAlike returns, by alikeKey, the stored ids that may be earlier tries of events. Some event has a SentAt.
func (s *Store) storedAlike(ctx context.Context, tx *db.Tx, events []event.Event) (map[siteKey][]event.ID, error) {
	var query db.DailyEventListAlikeParams
	lookAt := func(siteID int32, id event.ID, at time.Time) {
		low, high := dailyid.Alike(id)
		query.SiteID, query.Ts = append(query.SiteID, siteID), append(query.Ts, at)
		query.Low, query.High = append(query.Low, low), append(query.High, high)
	}
	for i := range events {
		if e := &events[i]; e.SentAt != nil {
			lookAt(e.SiteID, e.ID, *e.SentAt)
		}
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
	times := make([]SiteTime, len(query.Ts))
	for i, at := range query.Ts {
		times[i] = SiteTime{query.SiteID[i], at.UnixMilli()}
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
