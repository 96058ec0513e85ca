package postgres

import (
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/classify/useragent"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/workspace/erasure"
)

const eventsPerPage = 5000

// Events yields a site's stored events in order of time, a page at a time, so that
// a slow reader holds neither memory nor a transaction.
func (s *Store) Events(ctx context.Context, siteID int32) iter.Seq2[[]event.Event, error] {
	return s.EventsBetween(ctx, siteID, time.Time{}, s.now().Add(time.Hour))
}

// EventsBetween is Events from start on, and before end.
func (s *Store) EventsBetween(ctx context.Context, siteID int32, start, end time.Time) iter.Seq2[[]event.Event, error] {
	return func(yield func([]event.Event, error) bool) {
		// Times are whole milliseconds, so this key is before every event at start, whatever its id.
		after := db.EventListAfterParams{SiteID: siteID, MaxRows: eventsPerPage, AfterTs: start.Add(-time.Microsecond), EndAt: end}
		for {
			rows, err := db.New(s.pool).EventListAfter(ctx, after)
			if err != nil {
				yield(nil, fmt.Errorf("read events: %w", err))
				return
			}
			if len(rows) == 0 || !yield(column(rows, eventFromRow), nil) {
				return
			}
			last := &rows[len(rows)-1]
			after.AfterTs, after.AfterID = last.Ts, last.ID
		}
	}
}

func eventFromRow(row *db.Event) event.Event {
	return event.Event{
		SiteID: row.SiteID, ID: row.ID, At: row.Ts.UTC(), Type: event.Type(row.Type),
		VisitorID: row.VisitorID, SessionID: row.SessionID, Path: row.Path, Title: row.Title, Target: row.Target,
		Depth: row.Depth, EngagedMs: row.EngagedMs, ReferrerHost: row.ReferrerHost,
		UTM: event.UTM{
			Source: row.UtmSource, Medium: row.UtmMedium, Campaign: row.UtmCampaign, Term: row.UtmTerm, Content: row.UtmContent,
		},
		ClickID: row.ClickID, ShareToken: row.ShareToken, ParentShareToken: row.ParentShareToken,
		ConsentTier: row.ConsentTier, PersonID: row.PersonID, AccountID: row.AccountID, Country: row.Country,
		Agent: useragent.Agent{
			Device: useragent.Device(row.Device), IsBot: row.IsBot, BotKind: row.BotKind, BotName: row.BotName,
			Purpose: useragent.Purpose(row.BotPurpose), Browser: orZero(row.Browser), OS: orZero(row.Os),
		},
		ClockSkewed: row.ClockSkewed, FromLog: row.FromLog,
		Host: orZero(row.Host), Words: orZero(row.Words), Status: orZero(row.Status),
		Language: orZero(row.Language), Region: orZero(row.Region),
		Page: event.EncodedPage(orZero(row.Page)), Name: orZero(row.Name), Props: event.Props(orZero(row.Props)),
		ValueCents: orZero(row.ValueCents), ImportID: orZero(row.ImportID),
	}
}

// orZero reads a column that allows NULL.
func orZero[T any](stored *T) (value T) {
	if stored != nil {
		value = *stored
	}
	return value
}

// unlessEmpty is column, or nil if no event has a value.
func unlessEmpty[Value comparable](events []event.Event, value func(*event.Event) Value) []Value {
	var empty Value
	for i := range events {
		if value(&events[i]) != empty {
			return column(events, value)
		}
	}
	return nil
}

// insertParams has the INSERT check those senders, who are all that have not been admitted.
func insertParams(events []event.Event, unchecked erasure.Senders) db.EventInsertParams {
	type e = event.Event
	return db.EventInsertParams{
		SenderSiteID:     unchecked.SiteIDs,
		SenderID:         unchecked.IDs,
		SenderHash:       unchecked.Hashes,
		VisitorSenders:   int32(unchecked.Visitors),
		Ts:               column(events, func(e *e) time.Time { return e.At }),
		ID:               column(events, func(e *e) [16]byte { return e.ID }),
		SiteID:           column(events, func(e *e) int32 { return e.SiteID }),
		Type:             column(events, func(e *e) string { return string(e.Type) }),
		EngagedMs:        column(events, func(e *e) int32 { return e.EngagedMs }),
		Depth:            column(events, func(e *e) int16 { return e.Depth }),
		ConsentTier:      column(events, func(e *e) int16 { return e.ConsentTier }),
		IsBot:            unlessEmpty(events, func(e *e) bool { return e.Agent.IsBot }),
		ClockSkewed:      unlessEmpty(events, func(e *e) bool { return e.ClockSkewed }),
		FromLog:          unlessEmpty(events, func(e *e) bool { return e.FromLog }),
		VisitorID:        column(events, func(e *e) string { return e.VisitorID }),
		SessionID:        column(events, func(e *e) string { return e.SessionID }),
		Path:             column(events, func(e *e) string { return e.Path }),
		Title:            unlessEmpty(events, func(e *e) string { return e.Title }),
		Target:           unlessEmpty(events, func(e *e) string { return e.Target }),
		ReferrerHost:     unlessEmpty(events, func(e *e) string { return e.ReferrerHost }),
		UtmSource:        unlessEmpty(events, func(e *e) string { return e.UTM.Source }),
		UtmMedium:        unlessEmpty(events, func(e *e) string { return e.UTM.Medium }),
		UtmCampaign:      unlessEmpty(events, func(e *e) string { return e.UTM.Campaign }),
		UtmTerm:          unlessEmpty(events, func(e *e) string { return e.UTM.Term }),
		UtmContent:       unlessEmpty(events, func(e *e) string { return e.UTM.Content }),
		ClickID:          unlessEmpty(events, func(e *e) string { return e.ClickID }),
		ShareToken:       unlessEmpty(events, func(e *e) string { return e.ShareToken }),
		ParentShareToken: unlessEmpty(events, func(e *e) string { return e.ParentShareToken }),
		Country:          unlessEmpty(events, func(e *e) string { return e.Country }),
		Device:           column(events, func(e *e) string { return string(e.Agent.Device) }),
		BotKind:          unlessEmpty(events, func(e *e) string { return e.Agent.BotKind }),
		BotName:          unlessEmpty(events, func(e *e) string { return e.Agent.BotName }),
		BotPurpose:       unlessEmpty(events, func(e *e) string { return string(e.Agent.Purpose) }),
		PersonID:         unlessEmpty(events, func(e *e) string { return e.PersonID }),
		AccountID:        unlessEmpty(events, func(e *e) string { return e.AccountID }),
		Words:            unlessEmpty(events, func(e *e) int32 { return e.Words }),
		Status:           unlessEmpty(events, func(e *e) int16 { return e.Status }),
		Host:             unlessEmpty(events, func(e *e) string { return e.Host }),
		Browser:          unlessEmpty(events, func(e *e) string { return e.Agent.Browser }),
		Os:               unlessEmpty(events, func(e *e) string { return e.Agent.OS }),
		Language:         unlessEmpty(events, func(e *e) string { return e.Language }),
		Region:           unlessEmpty(events, func(e *e) string { return e.Region }),
		Page:             unlessEmpty(events, func(e *e) string { return string(e.Page) }),
		Name:             unlessEmpty(events, func(e *e) string { return e.Name }),
		Props:            unlessEmpty(events, func(e *e) string { return string(e.Props) }),
		ValueCents:       unlessEmpty(events, func(e *e) int64 { return e.ValueCents }),
		ImportID:         unlessEmpty(events, func(e *e) int64 { return e.ImportID }),
	}
}
