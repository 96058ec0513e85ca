package postgres_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/site"
)

// views returns that many pageviews on one day, each of its own page. change may alter each.
func views(s *site.Site, visitorID string, day calendar.Day, count int, change func(i int, e *event.Event)) []event.Event {
	events := make([]event.Event, count)
	for i := range events {
		e := &events[i]
		*e = storetest.Pageview(s, fmt.Sprint(visitorID, day, "-", i), day.Start(s.Zone).Add(time.Hour+time.Duration(i)*time.Millisecond))
		e.VisitorID, e.SessionID, e.Path = visitorID, fmt.Sprint("day ", day), fmt.Sprint("/p/", i)
		if change != nil {
			change(i, e)
		}
	}
	return events
}

func topPage(t *testing.T, f *storetest.Fixture, s *site.Site, days calendar.Range) *report.Content {
	t.Helper()
	result, err := f.Reports.Content(t.Context(), s, report.ContentQuery{Range: days, Order: report.ByViews, Paging: listing.Paging{First: 1}})
	storetest.Must(t, err)
	return result
}

// The same events go to two sites. On one, their visitors have too many earlier rows to be loaded whole.
func TestHeavyVisitorsAreCountedLikeAnyOther(t *testing.T) {
	pgtest.EachEdition(t, func(t *testing.T, server pgtest.Server) {
		f := storetest.New(t, server)
		light, heavy := f.Site(t, "light", "Europe/Berlin"), f.Site(t, "heavy", "Europe/Berlin")
		days, random := f.LastDays(heavy, 6), storetest.Seeded(7)
		visitorIDs := []string{bruteforce.VisitorID(0), bruteforce.VisitorID(1)}
		var sent []event.Event
		for _, id := range visitorIDs {
			earlier := views(heavy, id, days.From-1, 2001, nil)
			f.Append(t, earlier...)
			sent = append(sent, earlier[0]) // enough to give the later days their loyalty
		}
		f.RollUp(t)
		rows := func(s *site.Site) string {
			return fmt.Sprintf(`SELECT to_jsonb(p) - 'site_id' - 'page_id' - 'type_id', c.name FROM session_pages p
				JOIN content_scopes c ON c.id = p.page_id WHERE p.site_id = %d AND c.name NOT LIKE '/p/%%'`, s.ID)
		}
		for round := range 12 {
			// A batch of under 25 events is all of one visitor.
			batch := bruteforce.Generate(random, heavy, days, 8+round*3)
			sent = append(sent, batch...)
			f.Append(t, batch...)
			for i := range batch {
				batch[i].SiteID = light.ID
			}
			f.Append(t, batch...)
			f.RollUp(t)
			bruteforce.Of(heavy, sent).Check(t, f.Reports, days, random)
			if differing := f.Count(t, fmt.Sprintf(`SELECT count(*) FROM ((%s EXCEPT %s) UNION ALL (%[2]s EXCEPT %[1]s)) d`, rows(light), rows(heavy))); differing > 0 {
				t.Fatalf("round %d: %d session pages differ", round, differing)
			}
		}
		storetest.Must(t, f.Store.Purge(t.Context(), heavy, visitorIDs[:1]))
		f.Check(t, heavy, days, storetest.Without(sent, visitorIDs[0]))
		f.Exec(t, `DELETE FROM session_pages WHERE site_id = $1`, light.ID)
		if tables := f.TablesHolding(t, visitorIDs[0]); slices.Contains(tables, "session_pages") {
			t.Errorf("still in %v", tables)
		}
	})
}

func TestOneMoreViewByAHeavyVisitorWritesOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	s := f.Site(t, "blog", "UTC")
	days := f.LastDays(s, 3)
	for day := days.From; day <= days.To; day++ {
		f.Append(t, views(s, "monitor", day, 3000, nil)...)
	}
	f.RollUp(t)
	f.Append(t, views(s, "monitor", days.To, 3001, nil)[3000])
	if work := f.Measure(t, func() { f.RollUp(t) }); work.Written > 30 {
		t.Errorf("wrote %d rows", work.Written)
	}
	if totals := topPage(t, f, s, days).Totals; totals.Views != 9001 || totals.UniqueVisitors() != 1 {
		t.Errorf("%d views by %d visitors", totals.Views, totals.UniqueVisitors())
	}
}

func TestOnlyTheEarliestEventsOfAVisitorsDayCount(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	s := f.Site(t, "blog", "UTC")
	days := f.LastDays(s, 1)
	events := views(s, "monitor", days.To, explore.MaxVisitorDayEvents+5, func(i int, e *event.Event) {
		e.Path = fmt.Sprint("/", i/explore.MaxVisitorDayEvents)
	})
	// The latest come first, and are counted until the others arrive.
	for _, some := range [][]event.Event{events[explore.MaxVisitorDayEvents:], events} {
		f.Append(t, some...)
		f.RollUp(t)
	}
	if got := topPage(t, f, s, days); got.Totals.Views != explore.MaxVisitorDayEvents || got.Rows[0].Path != "/0" || got.PageInfo.HasNextPage {
		t.Errorf("%d views, on %+v and more: %v", got.Totals.Views, got.Rows[0], got.PageInfo.HasNextPage)
	}
}

func TestManyBusyVisitorsAreCountedInBatches(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	s := f.Site(t, "blog", "UTC")
	days := f.LastDays(s, 2)
	// First their events, and then their stored rows, are more than one batch holds.
	for _, round := range []struct {
		day   calendar.Day
		views int
	}{{days.From, 1500}, {days.To, 1}} {
		for visitor := range 15 {
			f.Append(t, views(s, fmt.Sprint("visitor ", visitor), round.day, round.views, nil)...)
		}
		f.RollUp(t)
	}
	if got := topPage(t, f, s, days); got.Totals.Views != 15*1501 || got.Totals.UniqueVisitors() != 15 || got.Rows[0].Metrics.UniqueVisitors() != 15 {
		t.Errorf("totals %+v, first row %+v", got.Totals, got.Rows[0])
	}
}

func TestErasingWhoeverLastViewedManyPagesReadsEachDayOnce(t *testing.T) {
	pgtest.EachEdition(t, func(t *testing.T, server pgtest.Server) {
		f := storetest.New(t, server)
		// In this zone a day is not a chunk.
		s := f.Site(t, "blog", "Asia/Calcutta")
		days := f.LastDays(s, 4)
		titled := func(title string) func(int, *event.Event) { return func(_ int, e *event.Event) { e.Title = title } }
		const pages = 2000
		f.Append(t, views(s, "reader", days.From, pages, titled("Kept"))...)
		// They have events for more than one step of a purge.
		for day := days.From + 1; day <= days.To; day++ {
			f.Append(t, views(s, "erased-one", day, 2*pages+1500, func(i int, e *event.Event) {
				e.Title, e.At, e.Path = "Secret", e.At.Add(time.Duration(i%2)*12*time.Hour), fmt.Sprint("/p/", i%(pages+10))
			})...)
		}
		f.RollUp(t)
		if work := f.Measure(t, func() { storetest.Must(t, f.Store.Purge(t.Context(), s, []string{"erased-one"})) }); work.Read > 500*pages {
			t.Errorf("read %d rows", work.Read)
		}
		f.ExpectNowhere(t, "erased-one", "Secret", "/p/2005")
		if kept := f.Count(t, `SELECT count(*) FROM content_scopes WHERE title = 'Kept'`); kept != pages {
			t.Errorf("%d pages have their earlier title", kept)
		}
		if totals := topPage(t, f, s, days).Totals; totals.Views != pages || totals.UniqueVisitors() != 1 {
			t.Errorf("%d views by %d visitors", totals.Views, totals.UniqueVisitors())
		}
	})
}

func TestTimescaleLicenceErasureUnpacksOnlyTheVisitorsBatches(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Licensed)
	s := f.Site(t, "blog", "UTC")
	events := views(s, "all", f.LastDays(s, 1).To, 20_000, func(i int, e *event.Event) { e.VisitorID, e.Path = fmt.Sprint("v", i%500), "/" })
	events[100].VisitorID, events[19_000].VisitorID = "gone", "gone"
	f.Append(t, events...)
	f.RollUp(t)
	f.Count(t, `SELECT count(compress_chunk(c)) FROM show_chunks('events') c`)
	// Two batches of 1,000 rows.
	if work := f.Measure(t, func() { storetest.Must(t, f.Store.Purge(t.Context(), s, []string{"gone"})) }); work.Written > 2100 {
		t.Errorf("wrote %d rows", work.Written)
	}
	f.ExpectNowhere(t, "gone")
}
