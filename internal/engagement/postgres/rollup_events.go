package postgres

import (
	"context"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/useragent"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/explore"
)

// eachEvent gives fn the human events of some visitors on each of some days, and reports whether they
// were fewer than most, at which it stops. It asks for a day at a time, which touches a chunk or two.
func (r *rollup) eachEvent(
	ctx context.Context, visitorIDs map[calendar.Day][]string, most int32, fn func(calendar.Day, *event.Event),
) (all bool, err error) {
	for day, ids := range visitorIDs {
		query := db.EventListForRollupParams{SiteID: r.site.ID, VisitorIds: ids, MaxRows: most}
		query.StartAt, query.EndAt = r.bounds(day)
		err := r.tx.EventListForRollupEach(ctx, query, func(row *db.EventListForRollupRow) {
			most--
			fn(day, eventToCount(row))
		})
		if err != nil || most == 0 {
			return false, err
		}
	}
	return true, nil
}

// firstEvents returns those of a visitor's human events on a day that count, however many they have.
func (r *rollup) firstEvents(ctx context.Context, visitorID string, day calendar.Day) (events []*event.Event, err error) {
	query := db.EventListFirstForRollupParams{SiteID: r.site.ID, VisitorID: visitorID, MaxRows: explore.MaxVisitorDayEvents}
	query.StartAt, query.EndAt = r.bounds(day)
	list := func(q *db.Queries) ([]db.EventListFirstForRollupRow, error) {
		return q.EventListFirstForRollup(ctx, query)
	}
	err = db.Each(r.tx.Queries, list, func(row *db.EventListFirstForRollupRow) {
		events = append(events, eventToCount((*db.EventListForRollupRow)(row)))
	})
	return events, err
}

func eventToCount(row *db.EventListForRollupRow) *event.Event {
	return &event.Event{
		At: row.Ts, ID: row.ID, Type: event.Type(row.Type), VisitorID: row.VisitorID, SessionID: row.SessionID,
		Path: row.Path, Title: row.Title, Target: row.Target, Depth: row.Depth, EngagedMs: row.EngagedMs, ReferrerHost: row.ReferrerHost,
		UTM: event.UTM{
			Source: row.UtmSource, Medium: row.UtmMedium, Campaign: row.UtmCampaign, Term: row.UtmTerm, Content: row.UtmContent,
		},
		ClickID: row.ClickID, ShareToken: row.ShareToken, Country: row.Country,
		Agent: useragent.Agent{Device: useragent.Device(row.Device), Browser: row.Browser, OS: row.Os},
		Host:  row.Host, Words: row.Words, Status: row.Status,
		Language: row.Language, Region: row.Region,
		Page: event.EncodedPage(row.Page), Name: row.Name, Props: event.Props(row.Props),
		ValueCents: row.ValueCents,
	}
}
