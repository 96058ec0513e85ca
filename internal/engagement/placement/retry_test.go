package placement_test

import (
	"testing"
	"time"

	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
)

// The time of an event from a doubtful clock is pinned in Postgres before the event is sent to ClickHouse.
func TestARetryAfterMidnightIsStoredIfItsFirstTryLeftOnlyAPin(t *testing.T) {
	t.Parallel()
	f := storetest.AddClickHouse(t, storetest.New(t, pgtest.Plain))
	blog, yearAhead := f.Primary.Site(t, "blog", "UTC"), f.Primary.Now().AddDate(1, 0, 0)
	try := func() error {
		_, err := f.Stores.Append(t.Context(), f.Primary.DailyView(t, blog, "A", yearAhead))
		return err
	}

	f.Database.Exec(t, "ALTER TABLE $events ADD CONSTRAINT broken CHECK site = 0")
	if err, pins := try(), f.Primary.Count(t, "SELECT count(*) FROM event_pins"); err == nil || pins != 1 {
		t.Fatalf("the first try gave %v, and left %d pins", err, pins)
	}
	f.Database.Exec(t, "ALTER TABLE $events DROP CONSTRAINT broken")
	for range 2 {
		f.Primary.Advance(24 * time.Hour)
		must(t, try())
		storetest.ExpectSame(t, "the events", 1, f.Database.Count(t, "SELECT count() FROM $events FINAL"))
	}
}
