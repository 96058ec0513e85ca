package postgres

import (
	"context"
	"fmt"
	"slices"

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
