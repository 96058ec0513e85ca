package clickhouse_test

import (
	"fmt"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/engagement/dailyid"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/postgres"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/erasure"
)

func (f fixture) stored(t *testing.T) (events []event.Event) {
	t.Helper()
	for page, err := range f.Stores.EventsBetween(t.Context(), f.blog.ID, time.Time{}, f.Now().Add(time.Hour)) {
		must(t, err)
		events = append(events, page...)
	}
	return events
}

func TestARetryCountsOnceBeforeAnyMergeInAnotherBatchAndThroughAnotherNode(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for _, table := range []string{"events", "folded_rows", "visitor_days", "page_facts"} {
		f.Database.Exec(t, "SYSTEM STOP MERGES $"+table)
	}
	days := f.LastDays(f.blog, 2)
	events := bruteforce.Generate(storetest.Seeded(1), f.blog, days, 400)
	for _, batch := range [][]event.Event{events[:300], events[100:], events} {
		node := f.Stores.ForBeacons(postgres.New(f.Primary.Pool, f.Key, f.Now))
		_, err := node.Append(t.Context(), batch)
		must(t, err)
		f.RollUp(t)
	}
	if rows := f.Database.Count(t, "SELECT count() FROM $events"); rows != 1000 {
		t.Fatalf("the table has %d rows, so the retries did not stay apart", rows)
	}
	f.Check(t, f.blog, days, events)
	bruteforce.Of(f.blog, events).Explorer(f.Now()).Check(t, f.Reports, days, storetest.Seeded(1), 2)
	preview, err := f.Erasures(t).Preview(t.Context(), f.blog, erasure.Subject{ID: events[0].VisitorID})
	must(t, err)
	if theirs := len(events) - len(storetest.Without(events, events[0].VisitorID)); len(f.stored(t)) != len(events) || preview.Events != int64(theirs) {
		t.Errorf("an export has %d events of %d, and a preview %d of %d", len(f.stored(t)), len(events), preview.Events, theirs)
	}
}

func TestPlainEventsTakeNoWriteInPostgres(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	// A transaction gets an id with its first write, and holds a lock on that.
	const writers = `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND backend_xid IS NOT NULL AND backend_type = 'client backend'`
	release := f.Pause(t, storetest.AppendWrites)
	finish := f.Stall(t, 1, func() error {
		return f.appending(bruteforce.Generate(storetest.Seeded(1), f.blog, f.LastDays(f.blog, 1), 100)...)(t.Context())
	})
	during := f.Primary.Count(t, writers)
	release()
	finish()
	f.RollUp(t)
	if tables := f.Primary.TablesWhere(t, "site_id", f.blog.ID); during != 0 || !slices.Equal(tables, []string{"clickhouse_sites", "rollup_states", "site_stores"}) {
		t.Errorf("%d transactions wrote, and the site has rows in %v", during, tables)
	}
}

func TestARetryOfADailyIDIsStoredOnceAcrossMidnight(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.Advance(12*time.Hour - time.Minute)
	believed, skewed := f.Now(), f.Now().AddDate(1, 0, 0)
	for range 2 {
		salts := dailyid.Salts{Load: f.Primary.Store.DailySalt}
		source := event.SourceOf(f.blog)
		reader, err := salts.Reader(t.Context(), f.blog, f.Now(), netip.MustParseAddr("192.0.2.1"), "agent")
		must(t, err)
		source.OwnSessions, source.Reader, source.Agent.Device = true, reader, "unknown"
		for _, at := range []time.Time{believed, skewed} {
			beacon, err := event.ParseBeacon(fmt.Appendf(nil, `{"schemaVersion":1,"events":[{"type":"pageview","path":"/a","ts":%d}]}`, at.UnixMilli()))
			must(t, err)
			events, _ := beacon.Events(source, f.Now())
			f.Append(t, events...)
		}
		if stored := f.stored(t); len(stored) != 2 || stored[0].SessionID == "" || stored[0].SessionID != stored[1].SessionID {
			t.Fatalf("two events of one session are stored as %+v", stored)
		}
		f.Advance(2 * time.Minute)
	}
}
