package postgres

import (
	"context"
	"fmt"
	"slices"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/daycolumn"
	"github.com/dogear/dogear/internal/engagement/explore"
)

// freezeBefore moves the horizon on to a day. The parts of the days that it passes give way to their totals.
func (r *rollup) freezeBefore(ctx context.Context, horizon calendar.Day) error {
	// During an upgrade, a node that knows no parts may have moved it already.
	horizon = max(horizon, r.horizon())
	days, err := r.tx.DayPartListDaysBefore(ctx, r.site.ID, horizon)
	if len(days) == 0 && horizon == r.horizon() {
		return err
	}
	days = slices.DeleteFunc(days, func(day calendar.Day) bool { return day < r.state.FoldedFrom })
	if err == nil {
		err = r.storeTotals(ctx, days)
	}
	if err != nil {
		return err
	}
	r.state.FrozenBefore = horizon
	if err := r.tx.PageFactExpire(ctx, horizon, r.site.ID, horizon.Start(r.site.Zone)); err != nil {
		return err
	}
	return r.tx.DayPartDeleteBefore(ctx, r.site.ID, horizon)
}

// storeTotals stores what the rows of some days answer, before those go.
func (r *rollup) storeTotals(ctx context.Context, days []calendar.Day) (err error) {
	if len(days) > 0 {
		err = r.storeCredit(ctx, calendar.Range{From: days[0], To: explore.CreditedThrough(r.site, days[len(days)-1])})
	}
	for i := 0; err == nil && i < len(days); i++ {
		err = explore.Freeze(ctx, r.site, days[i], r.daysFrom(days[i]), func(of explore.Name, totals daycolumn.Packed) error {
			return r.saveTotals(ctx, days[i], of, &totals)
		})
		if err == nil {
			// Rollups never expire, so a site that puts an id in every path would grow by a kilobyte an event.
			err = r.tx.PageDeleteLone(ctx, r.site.ID, days[i], explore.KeptPages)
		}
	}
	if err != nil {
		return fmt.Errorf("store day totals: %w", err)
	}
	return nil
}

// daysFrom returns the site's days as if that one were its horizon.
func (r *rollup) daysFrom(day calendar.Day) explore.Store {
	days := storedDays{r.tx, r.site, day}
	if r.retained != nil {
		return r.retained.After(History{days})
	}
	return days
}

func (r *rollup) storeCredit(ctx context.Context, days calendar.Range) error {
	return explore.StoreCredit(ctx, r.site, days, r.daysFrom(min(r.horizon(), days.From)),
		func(day calendar.Day, name explore.Name, totals *daycolumn.Packed) error {
			return r.saveTotals(ctx, day, name, totals)
		})
}

// correctCredit follows an erasure. The retained days that already have their credit stored must lose that of its conversions.
func (r *rollup) correctCredit(ctx context.Context) error {
	if r.away && r.retained == nil {
		return nil
	}
	last, err := r.tx.DayTotalLastDay(ctx, r.site.ID, string(explore.Credited))
	if db.IsMissing(err) || (err == nil && last < r.horizon()) {
		return nil
	} else if err != nil {
		return err
	}
	return r.storeCredit(ctx, calendar.Range{From: r.horizon(), To: last})
}

func (r *rollup) saveTotals(ctx context.Context, day calendar.Day, name explore.Name, totals *daycolumn.Packed) error {
	if totals == nil {
		return r.tx.DayTotalDelete(ctx, r.site.ID, string(name), day)
	}
	return r.tx.DayTotalSave(ctx, db.DayTotalSaveParams{
		SiteID: r.site.ID, Dimension: string(name), Day: day, Names: totals.Names, Ends: totals.Ends, Data: totals.Data,
	})
}

// labelSums has what one count of the older rollups stands for, for each dimension that is no scope.
var labelSums = map[explore.Name][]explore.Sum{
	content.Country: {explore.Views}, content.Device: {explore.Views},
	explore.Channel: {explore.Sessions}, explore.Campaign: {explore.Sessions},
	content.CTATarget:      {explore.Actions, explore.CTAClicks},
	content.DownloadTarget: {explore.Actions, explore.Downloads},
	content.OutboundTarget: {explore.Actions, explore.OutboundClicks},
}

// rollupTotals gives fn what the older rollups hold of a dimension, on the days that have no totals.
func (d storedDays) rollupTotals(ctx context.Context, of explore.Name, within calendar.Range, fn func(*explore.Total)) error {
	wholeSite, err := scopeID(ctx, d.tx, d.site.ID, siteScope, "")
	if err != nil {
		return err
	}
	days, err := d.tx.RollupDayListWithoutTotals(ctx, wholeSite, within.From, within.To)
	if err != nil || len(days) == 0 {
		return err
	}
	if kind, isScope := scopeKinds[of]; isScope {
		return d.contentTotals(ctx, kind, days, fn)
	}
	sums, isLabel := labelSums[of]
	if !isLabel {
		return nil
	}
	list := func(q *db.Queries) ([]db.RollupDayListLabelsRow, error) {
		return q.RollupDayListLabels(ctx, wholeSite, string(of), days)
	}
	// Every event has a session's values. Those that have no target were not counted.
	withoutValue := explore.Total{Value: explore.NoValue}
	if explore.Find(of).Kind == explore.OfSession {
		withoutValue.Held = explore.SetOf(sums...)
	}
	for _, withoutValue.Day = range days {
		fn(&withoutValue)
	}
	return db.Each(d.tx.Queries, list, func(row *db.RollupDayListLabelsRow) {
		total := explore.Total{Day: row.Day, Value: row.Label}
		for _, sum := range sums {
			total.Add(sum, row.Count)
		}
		fn(&total)
	})
}

func (d storedDays) contentTotals(ctx context.Context, kind string, days []calendar.Day, fn func(*explore.Total)) error {
	list := func(q *db.Queries) ([]db.RollupDayListContentRow, error) {
		return q.RollupDayListContent(ctx, d.site.ID, kind, days)
	}
	return d.tx.JoinWholeSets(ctx, func() error {
		return db.Each(d.tx.Queries, list, func(row *db.RollupDayListContentRow) {
			total := explore.Total{Day: row.Day, Value: row.Name, Times: row.Engaged, Held: explore.SetOf(explore.Times)}
			total.Add(explore.Visitors, int64(row.Visitors))
			total.Add(explore.Views, int64(row.Views))
			total.Add(explore.Shares, int64(row.Shares))
			total.Add(explore.CTAClicks, int64(row.CtaClicks))
			total.Add(explore.Downloads, int64(row.Downloads))
			total.Add(explore.OutboundClicks, int64(row.OutboundClicks))
			total.Add(explore.Conversions, int64(row.Conversions))
			total.Add(explore.EngagedSeconds, 0)
			for seconds, readings := range total.Times.All() {
				total.Add(explore.EngagedSeconds, int64(seconds)*readings)
			}
			fn(&total)
		})
	})
}
