package placement_test

import (
	"context"
	"fmt"
	"net/netip"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/engagement/dailyid"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
)

// The time of an event from a doubtful clock is pinned in Postgres before the event is sent to ClickHouse.
func TestARetryAfterMidnightIsStoredIfItsFirstTryLeftOnlyAPin(t *testing.T) {
	t.Parallel()
	f := storetest.AddClickHouse(t, storetest.New(t, pgtest.Plain))
	blog, yearAhead := f.Primary.Site(t, "blog", "UTC"), f.Primary.Now().AddDate(1, 0, 0)
	try := func(ctx context.Context) error {
		salts := dailyid.Salts{Load: f.Primary.Store.DailySalt}
		reader, err := salts.Reader(ctx, blog, f.Primary.Now(), netip.MustParseAddr("192.0.2.1"), "A")
		must(t, err)
		beacon, err := event.ParseBeacon(fmt.Appendf(nil, `{"schemaVersion":1,"events":[{"type":"pageview","path":"/a","ts":%d}]}`, yearAhead.UnixMilli()))
		must(t, err)
		source := event.SourceOf(blog)
		source.OwnSessions, source.Reader, source.Agent.Device = true, reader, "unknown"
		events, _ := beacon.Events(source, f.Primary.Now())
		_, err = f.Stores.Append(ctx, events)
		return err
	}

	f.Database.Exec(t, "ALTER TABLE $events ADD CONSTRAINT broken CHECK site = 0")
	if err, pins := try(t.Context()), f.Primary.Count(t, "SELECT count(*) FROM event_pins"); err == nil || pins != 1 {
		t.Fatalf("the first try gave %v, and left %d pins", err, pins)
	}
	f.Database.Exec(t, "ALTER TABLE $events DROP CONSTRAINT broken")
	for range 2 {
		f.Primary.Advance(24 * time.Hour)
		must(t, try(t.Context()))
		storetest.ExpectSame(t, "the events", 1, f.Database.Count(t, "SELECT count() FROM $events FINAL"))
	}
}
