package postgres

import (
	"context"
	"slices"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/arrival"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/tally"
)

// recountHeavy counts one day of a visitor who has too many rows to load, such as a monitor, or an id that
// a sender shares among many. Of their other days it reads only what this one can change or depends on.
func (r *rollup) recountHeavy(ctx context.Context, visitorID string, day calendar.Day) error {
	events, err := r.firstEvents(ctx, visitorID, day)
	if err != nil {
		return err
	}
	fold := tally.NewFold()
	for _, e := range events {
		fold.Add(day, e)
	}
	c, err := r.newChange(ctx, fold)
	if err != nil {
		return err
	}
	old := &storedPages{}
	err = db.Each(r.tx.Queries, func(q *db.Queries) ([]db.SessionPageListOfDayRow, error) {
		return q.SessionPageListOfDay(ctx, r.site.ID, visitorID, day)
	}, func(row *db.SessionPageListOfDayRow) { old.add((*storedRow)(row)) })
	if err != nil {
		return err
	}
	sessionIDs, pageIDs := sessionsAndPages(old.pages, c.fresh[visitorID])
	err = db.Each(r.tx.Queries, func(q *db.Queries) ([]db.SessionPageListLinkedRow, error) {
		return q.SessionPageListLinked(ctx, db.SessionPageListLinkedParams{SiteID: r.site.ID, VisitorID: visitorID, Day: day, SessionIds: sessionIDs})
	}, func(row *db.SessionPageListLinkedRow) { old.add((*storedRow)(row)) })
	if err != nil {
		return err
	}
	visits, err := r.nearestVisits(ctx, visitorID, day, pageIDs)
	if err != nil {
		return err
	}
	before, after := c.replace(visitorID, []calendar.Day{day}, old, visits)
	if err := r.applyChange(ctx, c); err != nil {
		return err
	}
	if err := r.relink(ctx, visitorID, before, after); err != nil {
		return err
	}
	outline, err := r.heavyOutline(ctx, visitorID, day, slices.Contains(tally.ViewDays(before), day))
	if err != nil {
		return err
	}
	return r.refold(ctx, []changedVisitor{{visitorID, []calendar.Day{day}, outline}}, dayEvents{{visitorID, day}: events})
}

// heavyOutline is outlineOf for a visitor whose rows of one day have just been replaced.
func (r *rollup) heavyOutline(ctx context.Context, visitorID string, day calendar.Day, hadView bool) (outline explore.Outline, err error) {
	if outline.ViewDays, err = r.tx.SessionPageListViewDays(ctx, r.site.ID, visitorID); err != nil {
		return outline, err
	}
	outline.OldViewDays = slices.DeleteFunc(slices.Clone(outline.ViewDays), func(other calendar.Day) bool { return other == day })
	if hadView {
		outline.OldViewDays = append(outline.OldViewDays, day)
		slices.Sort(outline.OldViewDays)
	}
	outline.SessionDays, err = r.tx.SessionPageListTiedDays(ctx, r.site.ID, visitorID)
	return outline, err
}

func sessionsAndPages(lists ...[]tally.SessionPage) (sessionIDs []string, pageIDs []int32) {
	for _, pages := range lists {
		for i := range pages {
			sessionIDs, pageIDs = append(sessionIDs, pages[i].SessionID), append(pageIDs, pages[i].Page)
		}
	}
	slices.Sort(sessionIDs)
	slices.Sort(pageIDs)
	return slices.Compact(sessionIDs), slices.Compact(pageIDs)
}

// nearestVisits returns enough of a visitor's other days to tell what a visit to these pages is a return from, and to.
func (r *rollup) nearestVisits(ctx context.Context, visitorID string, day calendar.Day, pageIDs []int32) (visits []tally.SessionPage, err error) {
	query := db.SessionPageNearestDaysParams{SiteID: r.site.ID, VisitorID: visitorID, Day: day, Horizon: r.horizon(), PageIds: pageIDs}
	err = db.Each(r.tx.Queries, func(q *db.Queries) ([]db.SessionPageNearestDaysRow, error) {
		return q.SessionPageNearestDays(ctx, query)
	},
		func(row *db.SessionPageNearestDaysRow) {
			for _, nearest := range [...]calendar.Day{row.PreviousDay, row.NextDay} {
				if nearest != 0 {
					visits = append(visits, tally.SessionPage{
						Day: nearest, Page: row.PageID, Type: row.TypeID, Depth: row.Depth, EngagedSeconds: tally.NoReading,
					})
				}
			}
		})
	return visits, err
}

// relink carries what tally.Link changed in the rows that were loaded over to those that were not.
func (r *rollup) relink(ctx context.Context, visitorID string, before, after []tally.SessionPage) error {
	channels, moved := make(map[string]arrival.Channel, len(before)), map[arrival.Channel][]string{}
	for i := range before {
		channels[before[i].SessionID] = before[i].Channel
	}
	for i := range after {
		p := &after[i]
		if channel, known := channels[p.SessionID]; known && channel != p.Channel {
			channels[p.SessionID], moved[p.Channel] = p.Channel, append(moved[p.Channel], p.SessionID)
		}
	}
	for channel, sessionIDs := range moved {
		err := r.tx.SessionPageSetChannel(ctx, db.SessionPageSetChannelParams{
			SiteID: r.site.ID, VisitorID: visitorID, SessionIds: sessionIDs, Channel: string(channel),
		})
		if err != nil {
			return err
		}
	}
	if converts := tally.Converts(after); converts != tally.Converts(before) {
		return r.tx.SessionPageSetConverts(ctx, converts, r.site.ID, visitorID)
	}
	return nil
}
