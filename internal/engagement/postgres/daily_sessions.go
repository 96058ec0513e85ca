package postgres

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/dailyid"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/workspace/identity"
)

// giveSessions returns events with a session for each that came without, and those sessions by event.
// It leaves out the retries of events that were stored under an earlier salt. Other events cost no statement.
func (s *Store) giveSessions(ctx context.Context, tx *db.Tx, events []event.Event) ([]event.Event, map[event.ID]string, error) {
	var siteIDs []int32
	for i := range events {
		if events[i].SessionID == "" {
			siteIDs = append(siteIDs, events[i].SiteID)
		}
	}
	if len(siteIDs) == 0 {
		return events, nil, nil
	}
	if err := tx.LockDailySites(ctx, siteIDs); err != nil {
		return nil, nil, err
	}
	events, err := s.withoutEarlierTries(ctx, tx, events)
	if err != nil {
		return nil, nil, err
	}
	var waiting []*event.Event
	for i := range events {
		if events[i].SessionID == "" {
			waiting = append(waiting, &events[i])
		}
	}
	byVisitor, err := readSessions(ctx, tx, waiting)
	if err != nil {
		return nil, nil, err
	}
	slices.SortStableFunc(waiting, func(a, b *event.Event) int { return a.At.Compare(b.At) })
	given := make(map[event.ID]string, len(waiting))
	for _, e := range waiting {
		visitor, _ := e.From()
		e.SessionID = byVisitor[visitor].Join(e.ID, e.At)
		given[e.ID] = e.SessionID
	}
	return events, given, writeSessions(ctx, tx, byVisitor)
}

// withoutEarlierTries returns a copy of events, less those that are stored, or come earlier in it, under another salt.
func (s *Store) withoutEarlierTries(ctx context.Context, tx *db.Tx, events []event.Event) ([]event.Event, error) {
	// The span of sent times lets TimescaleDB plan for a chunk or two.
	params := db.DailyEventListAlikeParams{EarliestSentAt: s.now(), LatestSentAt: s.now()}
	var sent []SiteTime
	for i := range events {
		if e := &events[i]; e.SentAt != nil {
			sent = append(sent, SiteTime{e.SiteID, e.SentAt.UnixMilli()})
			low, high := dailyid.Alike(e.ID)
			params.SiteID, params.SentAt = append(params.SiteID, e.SiteID), append(params.SentAt, *e.SentAt)
			params.Low, params.High = append(params.Low, low), append(params.High, high)
			params.EarliestSentAt = slices.MinFunc([]time.Time{params.EarliestSentAt, *e.SentAt}, time.Time.Compare)
			params.LatestSentAt = slices.MaxFunc([]time.Time{params.LatestSentAt, *e.SentAt}, time.Time.Compare)
		}
	}
	if len(params.SiteID) == 0 {
		return slices.Clone(events), nil
	}
	rows, err := tx.DailyEventListAlike(ctx, params)
	if err != nil {
		return nil, err
	}
	found, err := s.findElsewhere(ctx, tx, sent)
	for at, ids := range found {
		for _, id := range ids {
			rows = append(rows, db.DailyEventListAlikeRow{SiteID: at.SiteID, ID: id})
		}
	}
	alike := map[siteKey][]event.ID{}
	keyOf := func(siteID int32, id event.ID) siteKey {
		low, _ := dailyid.Alike(id)
		return siteKey{siteID, low}
	}
	for _, row := range rows {
		alike[keyOf(row.SiteID, row.ID)] = append(alike[keyOf(row.SiteID, row.ID)], row.ID)
	}
	return without(events, func(e *event.Event) bool {
		key := keyOf(e.SiteID, e.ID)
		if e.SessionID == "" && slices.ContainsFunc(alike[key], func(id event.ID) bool { return dailyid.IsRetry(id, e.ID) }) {
			return true
		}
		alike[key] = append(alike[key], e.ID)
		return false
	}), err
}

// readSessions returns the sessions of the visitors of events, with an entry for each visitor.
func readSessions(ctx context.Context, tx *db.Tx, events []*event.Event) (map[identity.Visitor]*dailyid.Sessions, error) {
	byVisitor := map[identity.Visitor]*dailyid.Sessions{}
	var siteIDs []int32
	var visitorIDs []string
	for _, e := range events {
		if visitor, _ := e.From(); byVisitor[visitor] == nil {
			byVisitor[visitor] = &dailyid.Sessions{}
			siteIDs, visitorIDs = append(siteIDs, visitor.SiteID), append(visitorIDs, visitor.ID)
		}
	}
	rows, err := tx.DailySessionList(ctx, siteIDs, visitorIDs)
	for _, row := range rows {
		sessions := byVisitor[identity.Visitor{SiteID: row.SiteID, ID: row.VisitorID}]
		*sessions = append(*sessions, &dailyid.Session{ID: row.SessionID, First: row.FirstAt, Last: row.LastAt})
	}
	return byVisitor, err
}

func writeSessions(ctx context.Context, tx *db.Tx, byVisitor map[identity.Visitor]*dailyid.Sessions) error {
	var set db.DailySessionSetParams
	for visitor, sessions := range byVisitor {
		for _, session := range *sessions {
			if session.Changed {
				set.SiteID, set.VisitorID = append(set.SiteID, visitor.SiteID), append(set.VisitorID, visitor.ID)
				set.SessionID = append(set.SessionID, session.ID)
				set.FirstAt, set.LastAt = append(set.FirstAt, session.First), append(set.LastAt, session.Last)
			}
		}
	}
	return tx.DailySessionSet(ctx, set)
}

// ExpireDailySessions forgets the sessions that no event can join any more.
func (s *Store) ExpireDailySessions(ctx context.Context) error {
	if err := db.New(s.pool).DailySessionExpire(ctx, s.now().Add(-dailyid.SessionMemory)); err != nil {
		return fmt.Errorf("expire the sessions of daily ids: %w", err)
	}
	return nil
}
