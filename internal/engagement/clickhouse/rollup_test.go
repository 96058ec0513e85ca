package clickhouse_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/rounds"
)

func (f fixture) totals(t *testing.T, metrics ...string) (figures []any) {
	t.Helper()
	days := f.LastDays(f.blog, 20)
	days.To++
	rows, _ := storetest.Explore(t, f.Reports, f.blog, explore.Selection{Range: days})
	for _, metric := range metrics {
		figures = append(figures, rows["totals"][metric])
	}
	return figures
}

func TestWorkersShareTheFoldingOfOneBusySite(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	events := make([]event.Event, 42_000)
	for i := range events {
		events[i] = storetest.Pageview(f.blog, fmt.Sprint(i), f.Now().Add(-time.Duration(i)*time.Millisecond))
		if events[i].VisitorID = fmt.Sprint("reader", i%500); i >= 500 {
			events[i].Type, events[i].Depth = event.ReadDepth, 25
		}
	}
	f.Append(t, events...)
	// Each comes as far as its insert, so neither waits for the other.
	release := f.Pause(t, storetest.RollupWrites)
	first := f.Stall(t, 1, func() error { return f.Stores.RollUp(t.Context()) })
	second := f.Stall(t, 2, func() error { return f.ClickHouse.Help(t.Context(), time.Minute) })
	if held := f.Proxy.Held(); held != 2 {
		t.Errorf("%d workers are folding", held)
	}
	release()
	first()
	second()
	storetest.ExpectSame(t, "visitors and views", "[500 500]", fmt.Sprint(f.totals(t, "visitors", "views")))
}

func TestOnlyTheEarliestEventsOfAVisitorsDayCount(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	start := f.Now().Add(-6 * time.Hour)
	events := make([]event.Event, explore.MaxVisitorDayEvents+10)
	for i := range events {
		events[i] = storetest.Pageview(f.blog, fmt.Sprint(i), start.Add(time.Duration(i)*100*time.Millisecond))
		// The last 20 that count are views. The first 10 come late, take no row of their own, and push out 10 that have one.
		if i != 10 && i < explore.MaxVisitorDayEvents-10 {
			events[i].Type, events[i].Depth = event.ReadDepth, 25
		}
	}
	f.Append(t, events[10:]...)
	f.RollUp(t)
	storetest.ExpectSame(t, "views", "[21]", fmt.Sprint(f.totals(t, "views")))
	f.Append(t, events[:10]...)
	f.RollUp(t)
	storetest.ExpectSame(t, "views", "[11]", fmt.Sprint(f.totals(t, "views")))
}

func TestOneMoreViewOfAnEndlessSessionFoldsOnlyItsDay(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	events := make([]event.Event, 10*500)
	for i := range events {
		events[i] = storetest.Pageview(f.blog, fmt.Sprint(i), f.Now().Add(-time.Duration(i/500)*day-time.Duration(i%500)*time.Second))
	}
	f.Append(t, events[1:]...)
	f.RollUp(t)
	f.Append(t, events[0])
	f.RollUp(t)
	storetest.ExpectSame(t, "views and sessions", "[5000 1]", fmt.Sprint(f.totals(t, "views", "sessions")))
	if days := f.Database.Count(t, "SELECT uniqExact(date) FROM $folded_rows WHERE version = (SELECT max(version) FROM $folded_rows)"); days != 1 {
		t.Errorf("it folded %d days", days)
	}
}

func TestTheAgeOfTheRollupIsThatOfTheOldestEventItLacks(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.Append(t, storetest.Pageview(f.blog, "1", f.Now()))
	time.Sleep(20 * time.Millisecond)
	before, err := f.Stores.RollupAge(t.Context())
	must(t, err)
	f.RollUp(t)
	after, err := f.Stores.RollupAge(t.Context())
	if err != nil || before < 20*time.Millisecond || before > time.Minute || after != 0 {
		t.Errorf("the age was %s, and after the rollup %s: %v", before, after, err)
	}
}

// A prune and an import's undo hold a site's lock for as long as their mutations take.
func TestASiteThatIsBeingDeletedFromHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	locked := f.Site(t, "locked", "UTC")
	f.Append(t, storetest.Pageview(locked, "1", f.Now()))
	f.RollUp(t)
	f.Append(t, storetest.Pageview(f.blog, "1", f.Now()))
	must(t, rounds.Locked(t.Context(), f.Primary.Pool, locked.ID, db.WaitIfLocked, func(*db.Tx) error {
		f.Primary.Exec(t, "UPDATE clickhouse_sites SET revision = 0")
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		return f.ClickHouse.RollUpFor(ctx, 3*time.Second)
	}))
	storetest.ExpectSame(t, "views", "[1]", fmt.Sprint(f.totals(t, "views")))
}
