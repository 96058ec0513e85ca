package postgres_test

import (
	"fmt"
	"maps"
	"reflect"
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
)

func TestExpiryKeepsTheFiguresAndNoVisitorID(t *testing.T) {
	pgtest.EachEdition(t, func(t *testing.T, server pgtest.Server) {
		f := storetest.New(t, server)
		s := f.Site(t, "blog", "Asia/Calcutta")
		days := f.LastDays(s, 5)
		events := bruteforce.Generate(storetest.Seeded(1), s, days, 400)
		events[0].Pin = &event.Pin{SentAt: time.Unix(0, 0)}
		spam := storetest.Pageview(s, "visitor-spam", f.Now())
		spam.Spam = event.FromSpam
		f.Append(t, append(events, spam)...)
		f.RollUp(t)
		before := storetest.Figures(t, f.Reports, s, days)

		// The horizon falls inside the days.
		f.Advance(calendar.DefaultRetention - 3*24*time.Hour)
		storetest.Must(t, f.Store.Expire(t.Context()))
		kept := calendar.Range{From: f.Reports.Horizon(s), To: days.To}
		if kept.From <= days.From || kept.From > days.To {
			t.Fatalf("the horizon is %s, for the days %v", kept.From, days)
		}
		// Counting every kept day again must not lose what the expired rows told of their sessions.
		f.Exec(t, `INSERT INTO rollup_marks (site_id, visitor_id, ts) SELECT site_id, visitor_id, ts FROM events WHERE NOT is_bot`)
		f.RollUp(t)
		if after := storetest.Figures(t, f.Reports, s, days); after != before {
			t.Errorf("with some days frozen, the figures are\n%s\nand were\n%s", after, before)
		}
		if f.Count(t, `SELECT count(*) FROM events WHERE ts >= $1`, kept.From.Start(s.Zone)) !=
			len(slices.DeleteFunc(slices.Clone(events), func(e event.Event) bool { return e.At.Before(kept.From.Start(s.Zone)) })) {
			t.Error("events from after the horizon were removed")
		}

		f.Advance(5 * 24 * time.Hour)
		recent := storetest.Pageview(s, "recent", f.Now())
		f.Append(t, recent)
		storetest.Must(t, f.Store.Expire(t.Context()))
		f.RollUp(t)
		if after := storetest.Figures(t, f.Reports, s, days); after != before {
			t.Errorf("with every day frozen, the figures are\n%s\nand were\n%s", after, before)
		}
		f.ExpectNowhere(t, "visitor-")
		if left := f.Count(t, `SELECT (SELECT count(*) FROM events) + (SELECT count(*) FROM event_pins)`); left != 1 {
			t.Errorf("%d events and pins are left, and one event is recent", left)
		}
	})
}

// Frozen visits stay, so a range has at least their visitors and everyone who was not erased.
func TestAnErasureNeverMakesARangeAcrossTheHorizonCountTooFew(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	s := f.Site(t, "blog", "UTC")
	days := f.LastDays(s, 8)
	events := bruteforce.Generate(storetest.Seeded(1), s, days, 500)
	f.Append(t, events...)
	f.RollUp(t)
	f.Advance(calendar.DefaultRetention - 4*24*time.Hour)
	storetest.Must(t, f.Store.Expire(t.Context()))
	horizon := f.Reports.Horizon(s)

	visitors := map[string]bool{}
	for _, e := range events {
		visitors[e.VisitorID] = true
	}
	for _, visitor := range slices.Sorted(maps.Keys(visitors)) {
		storetest.Must(t, f.Store.Purge(t.Context(), s, []string{visitor}))
		events = slices.DeleteFunc(events, func(e event.Event) bool { return e.VisitorID == visitor && !e.At.Before(horizon.Start(s.Zone)) })
		for from := days.From; from <= horizon; from++ {
			want := map[string]bool{}
			for _, e := range events {
				if day := calendar.DayOf(e.At, s.Zone); !e.Agent.IsBot && !e.IsTrackedLink() && from <= day && day <= days.To {
					want[e.VisitorID] = true
				}
			}
			got, err := f.Reports.Content(t.Context(), s, report.ContentQuery{Range: calendar.Range{From: from, To: days.To}, Order: report.ByViews})
			storetest.Must(t, err)
			if count := int(got.Totals.UniqueVisitors()); count < len(want) || (from == horizon && count != len(want)) {
				t.Fatalf("from %s, with the horizon at %s: %d visitors of %d", from, horizon, count, len(want))
			}
		}
	}
	if left := f.Count(t, `SELECT count(*) FROM content_returns WHERE day >= $1`, horizon); left > 0 {
		t.Errorf("with everyone erased, %d rows of returns are left", left)
	}
}

func TestAFrozenDayKeepsNoRowForEachOfItsUniquePaths(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	s := f.Site(t, "shop", "UTC")
	days := f.LastDays(s, 2)
	view := func(visitor int, path string, day calendar.Day) event.Event {
		e := storetest.Pageview(s, fmt.Sprint("visitor-", visitor), day.Start(s.Zone))
		e.ID, e.Path = event.NewID(e.VisitorID, path, day.String()), path
		return e
	}
	// Both sort after the orders. One is busier, and the other is seen again.
	events := []event.Event{view(1, "/popular", days.From), view(2, "/popular", days.From), view(1, "/twice", days.From), view(1, "/twice", days.To)}
	for i := range explore.KeptPages + 500 {
		events = append(events, view(i/100, fmt.Sprintf("/order/%05d", i), days.From))
	}
	f.Append(t, events...)
	f.RollUp(t)
	ask := func() *report.Content {
		answer, err := f.Reports.Content(t.Context(), s, report.ContentQuery{Range: days, Order: report.ByViews, Paging: listing.Paging{First: 2}})
		storetest.Must(t, err)
		return answer
	}
	before := ask()

	f.Advance(calendar.DefaultRetention + 3*24*time.Hour)
	storetest.Must(t, f.Store.Expire(t.Context()))
	if after := ask(); !reflect.DeepEqual(after.Totals, before.Totals) || !reflect.DeepEqual(after.Rows, before.Rows) || len(after.Rows) != 2 {
		t.Errorf("the report is\n%+v\nand was\n%+v", after, before)
	}
	if pages := f.Count(t, `SELECT count(*) FROM content_scopes WHERE kind = 'page'`); pages != explore.KeptPages+1 {
		t.Errorf("%d pages are left", pages)
	}
	for _, table := range []string{"content_days", "content_returns", "label_days", "arrival_days"} {
		if orphans := f.Count(t, `SELECT count(*) FROM (SELECT scope_id FROM `+table+` EXCEPT SELECT id FROM content_scopes) gone`); orphans > 0 {
			t.Errorf("%s has rows of %d pages that have gone", table, orphans)
		}
	}
}
