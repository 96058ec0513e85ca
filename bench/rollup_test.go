package bench

import (
	"testing"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

const steadyEventsPerSecond = 2000

func measureRollup(b *testing.B, d *pgtest.Database, server *dogeartest.Server) {
	// With the site's lock held, a minute's events pile up unread.
	err := db.Write(b.Context(), d.Pool, func(tx *db.Tx) error {
		err := tx.Lock(b.Context(), db.RollupLock(1))
		minute := beacons(inRows(4), 4, 32)
		minute.requests = 60 * steadyEventsPerSecond / 4
		minute.run(b, server, time.Minute)
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	figure("Rolling up a minute of 2,000 events/s", "%s", timed(func() { server.RollUp(b) }))

	steady, behind, done := beacons(inRows(4), 4, 32), 0.0, make(chan struct{})
	steady.perSecond = steadyEventsPerSecond / 4
	go func() {
		defer close(done)
		steady.run(b, server, 3**loadTime)
	}()
	for running := true; running; {
		select {
		case _, running = <-done:
		case <-time.After(250 * time.Millisecond):
			behind = max(behind, server.Metric(b, "dogear_rollup_age_seconds"))
		}
	}
	figure("Reports behind under 2,000 events/s", "at most %.1f s", behind)
}
