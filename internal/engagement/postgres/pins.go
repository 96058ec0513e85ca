package postgres

import (
	"context"
	"slices"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/clockorder"
	"github.com/dogear/dogear/internal/engagement/event"
)

// oldestRetry is how far back the first try of an event is looked for. The tracker gives up after 30 days.
const oldestRetry = 90 * 24 * time.Hour

// pinned is an event from a doubtful clock, and the time that it is to be stored under.
type pinned struct {
	*event.Event
	session event.ID
	stamp   clockorder.Stamp
}

type siteKey struct {
	siteID int32
	id     event.ID
}

// pin records the times of the events that ask for it. EventInsert then uses those.
func (s *Store) pin(ctx context.Context, tx *db.Tx, events []event.Event) error {
	pins := firstTries(events)
	if len(pins) == 0 {
		return nil
	}
	pins, err := placeInSessions(ctx, tx, pins)
	if err != nil || len(pins) == 0 {
		return err
	}
	now := s.now()
	if err := s.pinAtEarlierTries(ctx, tx, pins, now); err != nil {
		return err
	}
	// The span of sent times lets TimescaleDB plan for a chunk or two, mostly none.
	params := db.EventPinInsertParams{EarliestSentAt: now}
	for _, p := range pins {
		params.SiteID, params.ID = append(params.SiteID, p.SiteID), append(params.ID, p.ID)
		params.Ts, params.SentAt = append(params.Ts, p.stamp.At), append(params.SentAt, p.Pin.SentAt)
		params.Session, params.ClaimedAt = append(params.Session, p.session), append(params.ClaimedAt, p.stamp.Claimed)
		if sent := p.Pin.SentAt; sent.After(now.Add(-oldestRetry)) {
			params.EarliestSentAt = slices.MinFunc([]time.Time{params.EarliestSentAt, sent}, time.Time.Compare)
			params.LatestSentAt = slices.MaxFunc([]time.Time{params.LatestSentAt, sent}, time.Time.Compare)
		}
	}
	return tx.EventPinInsert(ctx, params)
}

// pinAtEarlierTries does for the events that are elsewhere what EventPinInsert does for those that are here.
func (s *Store) pinAtEarlierTries(ctx context.Context, tx *db.Tx, pins []*pinned, now time.Time) error {
	var sent []SiteTime
	for _, p := range pins {
		if p.Pin.SentAt.After(now.Add(-oldestRetry)) {
			sent = append(sent, SiteTime{p.SiteID, p.Pin.SentAt.UnixMilli()})
		}
	}
	found, err := s.findElsewhere(ctx, tx, sent)
	for _, p := range pins {
		if slices.Contains(found[SiteTime{p.SiteID, p.Pin.SentAt.UnixMilli()}], p.ID) {
			p.stamp.At = p.Pin.SentAt
		}
	}
	return err
}

// firstTries returns the events that ask for a pin. Of several tries of one beacon, the
// earliest gives all its events, which thus keep their order.
func firstTries(events []event.Event) (pins []*pinned) {
	seen := map[siteKey]*pinned{}
	for i := range events {
		e := &events[i]
		if e.Pin == nil {
			continue
		}
		try := &pinned{e, event.NewID(e.VisitorID, e.SessionID), clockorder.Stamp{Claimed: e.Pin.Claimed, At: e.At, Believed: !e.ClockSkewed}}
		if other := seen[siteKey{e.SiteID, e.ID}]; other == nil {
			seen[siteKey{e.SiteID, e.ID}], pins = try, append(pins, try)
		} else if e.At.Before(other.At) {
			*other = *try
		}
	}
	return pins
}

// placeInSessions leaves out the events that have a pin already, and puts the others in order with those of their sessions.
func placeInSessions(ctx context.Context, tx *db.Tx, pins []*pinned) ([]*pinned, error) {
	sessions := column(pins, func(p **pinned) [16]byte { return (*p).session })
	if err := tx.LockSessions(ctx, sessions); err != nil {
		return nil, err
	}
	rows, err := tx.EventPinListNearest(ctx, db.EventPinListNearestParams{
		SiteID:    column(pins, func(p **pinned) int32 { return (*p).SiteID }),
		ID:        column(pins, func(p **pinned) [16]byte { return (*p).ID }),
		ClaimedAt: column(pins, func(p **pinned) time.Time { return (*p).stamp.Claimed }),
		Session:   sessions,
	})
	if err != nil {
		return nil, err
	}
	done, stored := map[siteKey]bool{}, map[siteKey][]clockorder.Stamp{}
	for _, row := range rows {
		done[siteKey{row.SiteID, row.ID}] = true
		if row.ClaimedAt != nil {
			key := siteKey{row.SiteID, row.Session}
			stored[key] = append(stored[key], clockorder.Stamp{Claimed: *row.ClaimedAt, At: row.Ts, Believed: row.Ts.Equal(*row.ClaimedAt)})
		}
	}
	pins = slices.DeleteFunc(pins, func(p *pinned) bool { return done[siteKey{p.SiteID, p.ID}] })
	fresh := map[siteKey][]*clockorder.Stamp{}
	for _, p := range pins {
		fresh[siteKey{p.SiteID, p.session}] = append(fresh[siteKey{p.SiteID, p.session}], &p.stamp)
	}
	for session, stamps := range fresh {
		clockorder.Place(stored[session], stamps)
	}
	return pins, nil
}
