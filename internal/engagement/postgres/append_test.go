package postgres_test

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/postgres"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
)

func TestAWriteOfPlainEventsIsOneRoundTrip(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	s, relay := f.Site(t, "blog", "UTC"), f.Relay(t)
	// The pool would check a connection that a slow host had left idle for a second.
	config, err := pgxpool.ParseConfig(relay.URL)
	storetest.Must(t, err)
	config.MaxConns, config.ShouldPing = 1, func(context.Context, pgxpool.ShouldPingParams) bool { return false }
	config.AfterConnect = db.PrepareForBeacons
	pool, err := pgxpool.NewWithConfig(t.Context(), config)
	storetest.Must(t, err)
	defer pool.Close()
	storetest.Must(t, pool.Ping(t.Context()))
	storetest.Must(t, f.Store.Suppress(t.Context(), s.ID, [][]byte{f.Key.Hash("erased")}))

	intake := postgres.New(pool, f.Key, f.Now).Intake()
	for _, step := range []struct {
		visitor       string
		trips, stored int
		refused       bool
	}{{"new", 1, 1, false}, {"new", 2, 0, false}, {"erased", 2, 0, true}} {
		sent := storetest.Pageview(s, step.visitor, f.Now())
		sent.VisitorID = step.visitor
		var receipt event.Receipt
		trips := relay.RoundTrips(func() { receipt, err = intake.Append(t.Context(), []event.Event{sent}) })
		if err != nil || trips != step.trips || receipt.Stored != int64(step.stored) || receipt.Refuses(&sent) != step.refused {
			t.Errorf("%+v: %d round trips, %+v, %v", step, trips, receipt, err)
		}
	}
}

// The INSERT has answered with its count by then.
func TestAFailedCommitIsAFailedWrite(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	sent := []event.Event{storetest.Pageview(f.Site(t, "blog", "UTC"), "reader", f.Now())}
	f.Exec(t, `CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE EXCEPTION ''no''; END'`)
	for _, when := range []string{"INITIALLY DEFERRED", "INITIALLY IMMEDIATE"} {
		f.Exec(t, `CREATE CONSTRAINT TRIGGER refuse AFTER INSERT ON rollup_marks `+when+` FOR EACH ROW EXECUTE FUNCTION refuse()`)
		opened := f.Pool.Stat().NewConnsCount()
		if receipt, err := f.Store.Append(t.Context(), sent); err == nil || receipt.Stored != 0 {
			t.Errorf("%s: %+v, %v", when, receipt, err)
		}
		f.Exec(t, `DROP TRIGGER refuse ON rollup_marks`)
		if stored, lost := f.Count(t, `SELECT count(*) FROM events`), f.Pool.Stat().NewConnsCount()-opened; stored != 0 || lost != 0 {
			t.Errorf("%s: %d events were stored, and %d connections lost", when, stored, lost)
		}
	}
}
