package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/workspace/site"
)

const (
	// stepEvents is about how many new events one step folds, in well under rounds.PassTime.
	stepEvents = 40_000
	// A replica that is staleSeconds behind is not read. So none that answers lacks an insert from replicaLag ago.
	staleSeconds = 3
	replicaLag   = 5 * time.Second
	// foldRules is raised by a change that gives stored events other rows here, and not in Postgres too.
	foldRules = 1
)

var foldVersion = explore.FoldVersion + foldRules<<32

// planning is one look at what ClickHouse has stored.
type planning struct {
	*Store
	tx *db.Tx
	// until is ClickHouse's time at the start.
	until time.Time
	steps []db.FoldStepInsertParams
}

// plan turns the events that were stored since the last plan into steps, and all those of a site whose rules have changed.
// ClickHouse has no queue to take marks from, so each event bears the time of its insert.
func (s *Store) plan(ctx context.Context, ifLocked db.IfLocked) error {
	err := db.Write(ctx, s.pool, func(tx *db.Tx) error {
		if err := tx.LockOr(ctx, db.FoldPlanLock, ifLocked); err != nil {
			return err
		}
		state, err := tx.ClickHouseStateGet(ctx)
		if err != nil {
			return err
		}
		p := &planning{Store: s, tx: tx}
		complete, err := p.readClock(ctx)
		if err != nil {
			return err
		}
		since := state.PlannedThrough
		if since.After(p.until) { // the clock was set back
			since = p.until.Add(-time.Minute)
		}
		if err := p.addSteps(ctx, since); err != nil {
			return err
		}
		if _, err := tx.FoldStepInsert(ctx, p.steps); err != nil {
			return err
		}
		return tx.ClickHousePlannedSave(ctx, complete)
	})
	if err != nil && !errors.Is(err, db.ErrLocked) {
		return fmt.Errorf("look for new events: %w", err)
	}
	return nil
}

// readClock returns a time before which no event is still to appear: an insert that is under way has its time already.
// A server that is down has no insert that will be acknowledged.
func (p *planning) readClock(ctx context.Context) (complete time.Time, err error) {
	q := p.query()
	complete = lastTime
	err = q.onThoseUp(ctx, "SELECT now64(3), maxIf(elapsed, "+q.inserting(eventsTable.name)+") FROM system.processes", func(r *wire.Reader) {
		now := r.Time()
		oldest := now.Add(-time.Duration(r.Float() * float64(time.Second))).Truncate(time.Millisecond)
		p.until = slices.MaxFunc([]time.Time{p.until, now}, time.Time.Compare)
		complete = slices.MinFunc([]time.Time{complete, oldest}, time.Time.Compare)
	})
	if p.cluster != "" {
		complete = complete.Add(-replicaLag)
	}
	return complete, err
}

func (p *planning) addSteps(ctx context.Context, since time.Time) error {
	counts, err := p.count(ctx, 0, since)
	if err != nil {
		return err
	}
	rows, err := p.tx.ClickHouseSiteList(ctx)
	if err != nil {
		return err
	}
	planned := make(map[int32]db.ClickhouseSite, len(rows))
	for _, row := range rows {
		planned[row.SiteID] = row
	}
	// Read last, so that it has every site that has events.
	sites, err := site.NewRegistry(p.pool).List(ctx)
	// Before any step is changed: this waits for a site's workers, and they would wait for those steps.
	for i := 0; err == nil && i < len(sites); i++ {
		if rules, known := planned[sites[i].ID]; rules.Revision != sites[i].Revision && (known || counts[sites[i].ID] != nil) {
			err = p.prepareHistory(ctx, sites[i])
		}
	}
	for i := 0; err == nil && i < len(sites); i++ {
		of := sites[i]
		rules, known := planned[of.ID]
		switch {
		case known && rules.Revision == of.Revision && rules.FoldVersion == foldVersion:
			p.add(of, counts[of.ID], since, false)
		case known:
			err = p.rebuild(ctx, of)
		case counts[of.ID] != nil:
			p.add(of, counts[of.ID], since, false)
			err = p.follow(ctx, of)
		}
	}
	return err
}

// prepareHistory has Postgres give a new site its horizon, and frozen pages their types, unless it has.
func (p *planning) prepareHistory(ctx context.Context, of *site.Site) error {
	state, err := p.tx.RollupStateGet(ctx, of.ID)
	if db.IsMissing(err) || (err == nil && state.Revision < of.Revision) {
		return p.history.FollowSettings(ctx, of.ID)
	}
	return err
}

// follow notes the rules by which a site is folded from now on.
func (p *planning) follow(ctx context.Context, of *site.Site) error {
	return p.tx.ClickHouseSiteSave(ctx, of.ID, of.Revision, foldVersion)
}

func (p *planning) rebuild(ctx context.Context, of *site.Site) error {
	if err := p.tx.FoldStepDeleteRebuild(ctx, of.ID); err != nil {
		return err
	}
	counts, err := p.count(ctx, of.ID, time.Unix(0, 0))
	if err != nil {
		return err
	}
	p.add(of, counts[of.ID], time.Unix(0, 0), true)
	return p.follow(ctx, of)
}

// count returns the events of readers that were stored since then, by site and quarter hour. With a siteID of 0, it is of all sites.
func (p *planning) count(ctx context.Context, siteID int32, since time.Time) (map[int32]map[time.Time]int64, error) {
	q, counts := p.query(), map[int32]map[time.Time]int64{}
	where := "inserted >= " + q.Time(since)
	if siteID != 0 {
		where = and(where, q.ofSite(siteID))
	}
	return counts, q.whole(ctx, "SELECT site, "+quarterOfEvent+" AS quarter, countIf(NOT is_bot) FROM $events WHERE "+where+" GROUP BY site, quarter",
		func(r *wire.Reader) {
			siteID := int32(r.Uint(4))
			if counts[siteID] == nil {
				counts[siteID] = map[time.Time]int64{}
			}
			quarter := r.Time()
			counts[siteID][quarter] = r.Int()
		})
}

// add joins quiet days into one step, and cuts a busy one by visitor into several, which workers can share.
func (p *planning) add(of *site.Site, byQuarter map[time.Time]int64, since time.Time, rebuild bool) {
	byDay := map[calendar.Day]int64{}
	for quarter, events := range byQuarter {
		if events > 0 {
			byDay[calendar.DayOf(quarter, of.Zone)] += events
		}
	}
	for days := slices.Sorted(maps.Keys(byDay)); len(days) > 0; {
		step := db.FoldStepInsertParams{SiteID: of.ID, FromDay: days[0], Shares: 1, Since: since, Until: p.until, Rebuild: rebuild}
		for ; len(days) > 0 && (step.Events == 0 || step.Events+byDay[days[0]] <= stepEvents); days = days[1:] {
			step.ToDay, step.Events = days[0], step.Events+byDay[days[0]]
		}
		for step.Events > stepEvents {
			step.Shares, step.Events = 2*step.Shares, step.Events/2
		}
		for step.Share = range step.Shares {
			p.steps = append(p.steps, step)
		}
	}
}
