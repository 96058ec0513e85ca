package postgres

import (
	"context"
	"sync"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/workspace/rounds"
)

// A pass aims to claim one batch of the recount. A larger batch costs less for each visitor, since
// the rows of a popular page are written once for all, but one that overflows is read again in halves.
const (
	aimedRows    = batchRows * 3 / 4
	leastClaimed = 250
	firstClaimed = 2500
	mostClaimed  = 5000
	// A visitor has a mark from each commit, so filling a batch can take several statements. Each
	// has to pass over the marks that those before it took, so it asks for as many as seem to be needed.
	claimsPerPass = 4
	marksPerClaim = 20_000
	// marksPerVisitor bounds that guess, which a few visitors with very many would spoil.
	marksPerVisitor = 6
)

// liveTime is the age up to which an event goes before a backlog.
const liveTime = time.Hour

// load is some visitors, and their events or their stored rows, whichever are more.
type load struct{ visitors, rows int }

func (l *load) add(stored map[string]*storedPages, read dayEvents) {
	var pages, events int
	for _, visitor := range stored {
		pages += visitor.Len()
	}
	for _, day := range read {
		events += len(day)
	}
	l.visitors, l.rows = l.visitors+len(stored), l.rows+max(pages, events)
}

// claimSizes has, by site, how many visitors would have filled its last batch.
type claimSizes struct{ bySite sync.Map }

func (c *claimSizes) of(siteID int32) int {
	if size, known := c.bySite.Load(siteID); known {
		return size.(int)
	}
	return firstClaimed
}

func (c *claimSizes) learn(siteID int32, last load) {
	if last.visitors >= leastClaimed/2 {
		c.bySite.Store(siteID, min(max(aimedRows*last.visitors/max(last.rows, 1), leastClaimed), mostClaimed))
	}
}

// claim is the marks that a pass has taken.
type claim struct {
	dirty rounds.VisitorDays
	// since is when the oldest was made.
	since time.Time
	// partial says that there may be more.
	partial bool
}

// claimMarks takes the marks of about that many visitors. Up to half are the newest of live traffic, which an import or a
// rebuild must not keep waiting. The rest are the oldest, which live traffic cannot keep waiting for ever. A backlog is
// so counted in the order of its days, which costs least: a visitor's later day is folded again after an earlier one.
func (r *rollup) claimMarks(ctx context.Context, dueAt, now time.Time, visitors int) (claim, error) {
	c := claim{dirty: rounds.VisitorDays{}, since: endOfTime.Start(time.UTC), partial: true}
	for claims, taken := 0, 0; c.partial && claims < claimsPerPass && len(c.dirty) < visitors*9/10; claims++ {
		missing := visitors - len(c.dirty)
		most := min(missing*max(taken, 1)/max(len(c.dirty), 1), missing*marksPerVisitor, marksPerClaim)
		live, err := r.tx.RollupMarkClaimNewest(ctx, r.site.ID, now.Add(-liveTime), int32(most/2))
		if err != nil {
			return c, err
		}
		oldest, err := r.tx.RollupMarkClaimOldest(ctx, db.RollupMarkClaimOldestParams{
			SiteID: r.site.ID, DueAt: dueAt, RebuildAt: r.rebuildMarkTime(), Most: int32(most - len(live)),
		})
		if err != nil {
			return c, err
		}
		for _, m := range live {
			c.add(db.RollupMarkClaimOldestRow(m), r.site.Zone)
		}
		for _, m := range oldest {
			c.add(m, r.site.Zone)
		}
		taken += len(live) + len(oldest)
		mayBeMoreLive, mayBeMoreDue := len(live) == most/2, len(live)+len(oldest) == most
		c.partial = mayBeMoreLive || mayBeMoreDue
	}
	return c, nil
}

func (c *claim) add(mark db.RollupMarkClaimOldestRow, zone *time.Location) {
	if c.dirty.Add(mark.VisitorID, calendar.DayOf(mark.Ts, zone)); mark.MarkedAt.Before(c.since) {
		c.since = mark.MarkedAt
	}
}

// putBack marks again what a pass has left of its claim. Today's marks stay live.
func (r *rollup) putBack(ctx context.Context, left claim, now time.Time) error {
	again := db.RollupMarkPutBackParams{SiteID: r.site.ID, MarkedAt: left.since}
	for visitorID, days := range left.dirty {
		for _, day := range days {
			at := day.Start(r.site.Zone)
			if rebuilding := r.state.RebuildBefore; rebuilding != nil && day == *rebuilding {
				at = r.rebuildMarkTime()
			} else if day == calendar.DayOf(now, r.site.Zone) {
				at = now.Truncate(calendar.Quarter)
			}
			again.VisitorIds, again.Times = append(again.VisitorIds, visitorID), append(again.Times, at)
		}
	}
	return r.tx.RollupMarkPutBack(ctx, again)
}
