// Package placement owns an installation whose sites are spread over Postgres and ClickHouse: which
// store a piece of work goes to, and the move of a site from one to the other.
package placement

import (
	"context"
	"iter"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/clickhouse"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/postgres"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/workspace/erasure"
	"github.com/dogear/dogear/internal/workspace/identity"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Stores are both. It is a store.Events, and safe for concurrent use by any number of nodes.
type Stores struct {
	pool       *pgxpool.Pool
	postgres   *postgres.Store
	clickHouse *clickhouse.Store
	routing    *postgres.Store
	now        func() time.Time
}

// one is what both stores have.
type one interface {
	store.EventLog
	store.Querier
	store.Status
	erasure.Holder
	RollUp(ctx context.Context) error
}

// New returns the stores of the installation in pool.
func New(pool *pgxpool.Pool, here *postgres.Store, there *clickhouse.Store, now func() time.Time) *Stores {
	return &Stores{pool: pool, postgres: here, clickHouse: there, routing: here.Routing(there), now: now}
}

// InClickHouse is the site.Step that gives a new engagement site its home there.
func InClickHouse(ctx context.Context, tx *db.Tx, s *site.Site) error {
	if s.Mode != site.Engagement {
		return nil
	}
	return store.Place{Home: store.ClickHouse, Other: store.Empty}.Save(ctx, tx.Queries, s.ID)
}

// PlaceOf returns where a site's events are.
func (s *Stores) PlaceOf(ctx context.Context, siteID int32) (store.Place, error) {
	places, err := store.ReadPlaces(ctx, db.New(s.pool), siteID)
	return places.Of(siteID), err
}

func (s *Stores) of(kind store.Kind) one {
	if kind == store.ClickHouse {
		return s.clickHouse
	}
	return s.postgres
}

// atHome asks a site's home.
func atHome[Answer any](ctx context.Context, s *Stores, siteID int32, ask func(one) (Answer, error)) (answer Answer, err error) {
	place, err := s.PlaceOf(ctx, siteID)
	if err != nil {
		return answer, err
	}
	return ask(s.of(place.Home))
}

// ifInClickHouse runs work unless ClickHouse has nothing of the site's, which then does not depend on it.
func (s *Stores) ifInClickHouse(ctx context.Context, siteID int32, work func() error) error {
	place, err := s.PlaceOf(ctx, siteID)
	if err != nil || !place.Has(store.ClickHouse) {
		return err
	}
	return work()
}

// Read is a report.Reader.
func (s *Stores) Read(ctx context.Context, of *site.Site, read func(context.Context, report.Source) error) (degraded bool, err error) {
	return atHome(ctx, s, of.ID, func(home one) (bool, error) { return false, read(ctx, home) })
}

// Append implements store.Appender.
func (s *Stores) Append(ctx context.Context, events []event.Event) (event.Receipt, error) {
	return s.routing.Append(ctx, events)
}

// Intake implements store.Events.
func (s *Stores) Intake() store.Appender { return s.routing.Intake() }

// ForBeacons is Intake on connections of its own. It may count a retry as stored.
func (s *Stores) ForBeacons(own *postgres.Store) store.Appender {
	return own.Routing(clickhouse.Beacons{Store: s.clickHouse}).Intake()
}

// Refused implements store.Events.
func (s *Stores) Refused(ctx context.Context, events []event.Event) (identity.Refused, error) {
	return s.postgres.Refused(ctx, events)
}

// EventsBetween implements store.Events.
func (s *Stores) EventsBetween(ctx context.Context, siteID int32, start, end time.Time) iter.Seq2[[]event.Event, error] {
	place, err := s.PlaceOf(ctx, siteID)
	if err != nil {
		return func(yield func([]event.Event, error) bool) { yield(nil, err) }
	}
	return s.of(place.Home).EventsBetween(ctx, siteID, start, end)
}

// HasEvents implements store.Status.
func (s *Stores) HasEvents(ctx context.Context, of *site.Site) (bool, error) {
	return atHome(ctx, s, of.ID, func(home one) (bool, error) { return home.HasEvents(ctx, of) })
}

// HasReaders implements store.Status.
func (s *Stores) HasReaders(ctx context.Context, of *site.Site) (bool, error) {
	return atHome(ctx, s, of.ID, func(home one) (bool, error) { return home.HasReaders(ctx, of) })
}

// OwnDays implements store.Status.
func (s *Stores) OwnDays(ctx context.Context, of *site.Site, days calendar.Range) (map[calendar.Day]int64, error) {
	return atHome(ctx, s, of.ID, func(home one) (map[calendar.Day]int64, error) { return home.OwnDays(ctx, of, days) })
}

// RecentBots implements store.Status.
func (s *Stores) RecentBots(ctx context.Context, of *site.Site) ([]string, error) {
	return atHome(ctx, s, of.ID, func(home one) ([]string, error) { return home.RecentBots(ctx, of) })
}

// TakenForBots implements store.Status.
func (s *Stores) TakenForBots(ctx context.Context, of *site.Site) (*report.TakenForBots, error) {
	return atHome(ctx, s, of.ID, func(home one) (*report.TakenForBots, error) { return home.TakenForBots(ctx, of) })
}

// IsBehind implements store.Status.
func (s *Stores) IsBehind(ctx context.Context, siteID int32) (bool, error) {
	return atHome(ctx, s, siteID, func(home one) (bool, error) { return home.IsBehind(ctx, siteID) })
}
