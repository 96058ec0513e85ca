package postgres_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/classify/useragent"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/rounds"
	"github.com/dogear/dogear/internal/workspace/site"
)

// crowd returns a pageview of each of that many visitors, on a page of their own.
func crowd(s *site.Site, name string, day calendar.Day, count int) []event.Event {
	return views(s, name, day, count, func(i int, e *event.Event) { e.VisitorID, e.Title = fmt.Sprint(name, i), "A title" })
}

func TestARollupSkipsASiteThatIsLocked(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	locked, other := f.Site(t, "locked", "UTC"), f.Site(t, "other", "UTC")
	days := f.LastDays(other, 1)
	f.Append(t, slices.Concat(crowd(locked, "a", days.To, 1), crowd(other, "b", days.To, 1))...)
	storetest.Must(t, db.Write(t.Context(), f.Pool, func(tx *db.Tx) error {
		storetest.Must(t, tx.Lock(t.Context(), db.RollupLock(locked.ID)))
		return f.Store.RollUpFor(t.Context(), time.Minute)
	}))
	if a, b := topPage(t, f, locked, days).Totals.Views, topPage(t, f, other, days).Totals.Views; a != 0 || b != 1 {
		t.Errorf("the locked site has %d views, and the other %d", a, b)
	}
}

func TestSteadyTrafficStarvesNoOldMarkAndNoRebuild(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	s := f.Site(t, "blog", "UTC")
	days := f.LastDays(s, 3)
	early := calendar.Range{From: days.From, To: days.From + 1}
	f.Append(t, crowd(s, "counted", early.From, 1)...)
	f.RollUp(t)
	s, err := f.Sites.Update(t.Context(), s.Slug, func(s *site.Settings) {
		s.ContentRules = content.Rules{{Match: content.Prefix, Path: "/p", ContentType: "post"}}
	})
	storetest.Must(t, err)
	f.Append(t, crowd(s, "late", early.To, 1)...)
	for pass := range 3 {
		// More than a pass takes.
		f.Append(t, views(s, fmt.Sprint(pass), days.To, 2600, func(i int, e *event.Event) {
			e.VisitorID, e.Path, e.At = fmt.Sprint(pass, "-", i), "/", f.Now()
		})...)
		_, err := f.Store.RollUpPass(t.Context(), s.ID)
		storetest.Must(t, err)
	}
	posts, err := f.Reports.Content(t.Context(), s, report.ContentQuery{Range: early, ContentType: "post", Order: report.ByViews})
	if storetest.Must(t, err); posts.Totals.Views != 2 {
		t.Errorf("%d views of posts, of a late one and one from before the new rule", posts.Totals.Views)
	}
}

func TestABacklogIsCountedFromItsFirstDayAndKeepsNoLiveTrafficWaiting(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	s := f.Site(t, "blog", "UTC")
	days := f.LastDays(s, 2)
	live := crowd(s, "live", days.To+1, 1)
	live[0].At = f.Now()
	// More than a pass takes.
	f.Append(t, slices.Concat(crowd(s, "later", days.To, 10), crowd(s, "first", days.From, 2600), live)...)
	_, err := f.Store.RollUpPass(t.Context(), s.ID)
	storetest.Must(t, err)
	on := func(day calendar.Day) int64 { return topPage(t, f, s, calendar.Range{From: day, To: day}).Totals.Views }
	if first, later, today := on(days.From), on(days.To), on(days.To+1); first < 2000 || later != 0 || today != 1 {
		t.Errorf("a pass counted %d views of the first day, %d of the next, and %d of today", first, later, today)
	}
}

func TestLiveTrafficThatAPassHadNoTimeForStaysAheadOfABacklog(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	s := f.Site(t, "blog", "UTC")
	yesterday := f.LastDays(s, 1).To
	live := func(_ int, e *event.Event) { e.At = f.Now() }
	// Each has so many events as to be counted apart, and a pass that is out of time counts only one such.
	f.Append(t, slices.Concat(views(s, "a", yesterday+1, 2001, live), views(s, "b", yesterday+1, 2001, live))...)
	pass := func() error {
		_, err := f.Store.RollUpPass(t.Context(), s.ID)
		return err
	}
	release := f.Hold(t, `LOCK TABLE events`)
	finish := f.Stall(t, 1, pass)
	time.Sleep(rounds.PassTime)
	release()
	finish()
	storetest.ExpectSame(t, "the marks put back", 1, f.Count(t, `SELECT count(*) FROM rollup_marks`))

	f.Append(t, crowd(s, "backlog", yesterday, 6000)...)
	storetest.Must(t, pass())
	storetest.ExpectSame(t, "today's views", int64(4002), topPage(t, f, s, calendar.Range{From: yesterday + 1, To: yesterday + 1}).Totals.Views)
}

func TestARollupEndsWithWhatWasDue(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	s := f.Site(t, "blog", "UTC")
	days := f.LastDays(s, 2)
	f.Append(t, crowd(s, "due", days.From, 1)...)
	// These stand for the traffic that never stops coming during a rollup.
	f.Exec(t, `INSERT INTO rollup_marks (site_id, visitor_id, ts, marked_at)
		SELECT $1, n::text, $2, now() + interval '1 hour' FROM generate_series(1, 6000) n`, s.ID, f.Now())
	f.RollUp(t)
	if left, views := f.Count(t, `SELECT count(*) FROM rollup_marks`), topPage(t, f, s, days).Totals.Views; left == 0 || views != 1 {
		t.Errorf("%d later marks are left, and %d views counted", left, views)
	}
}

func TestOneMoreCrawlerHitWritesOneRow(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	s := f.Site(t, "blog", "UTC")
	days := f.LastDays(s, 1)
	hits := views(s, "bot", days.To, 3001, func(i int, e *event.Event) {
		e.Path, e.Agent = fmt.Sprint("/p/", i%3000), useragent.Agent{Device: useragent.Unknown, IsBot: true, BotKind: "gptbot", BotName: "GPTBot"}
	})
	f.Append(t, hits[:3000]...)
	f.RollUp(t)
	f.Append(t, hits[3000])
	// The mark goes, and the row of the path is replaced.
	if work := f.Measure(t, func() { f.RollUp(t) }); work.Written != 3 {
		t.Errorf("wrote %d rows", work.Written)
	}
	if total := f.Count(t, `SELECT sum(hits) FROM crawler_days`); total != 3001 {
		t.Errorf("%d hits", total)
	}
}

// chain returns that many shares, each made by a visitor who landed on the one before, and a conversion by each of them.
func chain(s *site.Site, name string, day calendar.Day, length int) (events []event.Event) {
	for i, view := range crowd(s, name, day, length) {
		token := func(i int) string { return fmt.Sprintf("%s%020d", name[:2], i) }
		add := func(kind event.Type, after time.Duration, token string) {
			e := view
			e.Type, e.ID, e.At, e.ShareToken, e.Title = kind, event.NewID(view.VisitorID, string(kind)), e.At.Add(after), token, ""
			events = append(events, e)
		}
		events = append(events, view)
		add(event.ShareVisit, 0, token(i-1))
		add(event.Share, time.Millisecond, token(i))
		add(event.FormSubmit, time.Second, "")
	}
	return events
}

// A quadratic plan on the new site would read millions of rows, or take many seconds over them.
func TestWorkOnANewSiteIsLinearWithoutFreshStatistics(t *testing.T) {
	pgtest.EachEdition(t, func(t *testing.T, server pgtest.Server) {
		f := storetest.New(t, server)
		old, fresh := f.Site(t, "old", "UTC"), f.Site(t, "new", "UTC")
		days := f.LastDays(old, 2)
		f.Append(t, slices.Concat(crowd(old, "reader", days.From, 6000), chain(old, "sharer", days.From, 100))...)
		f.RollUp(t)
		f.FreezeStatistics(t)

		const size = 3000
		expectLinear := func(what string, do func() error) {
			t.Helper()
			start := time.Now()
			work := f.Measure(t, func() { storetest.Must(t, do()) })
			if t.Logf("%s: %+v in %s", what, work, time.Since(start)); work.Read > 100*size {
				t.Errorf("%s read %d rows", what, work.Read)
			}
		}
		events := chain(fresh, "new", days.To, size)
		for _, half := range [][]event.Event{slices.DeleteFunc(slices.Clone(events), func(e event.Event) bool { return e.Type != event.Pageview }), events} {
			f.Append(t, half...)
			expectLinear("a rollup", func() error { return f.Store.RollUp(t.Context()) })
		}
		first := listing.Paging{First: 1}
		for _, order := range []report.ContentOrder{report.ByViews, report.ByReadRate, report.ByMedianEngaged} {
			for _, filter := range []report.Filter{{}, {Country: new("")}} {
				expectLinear("content", func() error {
					_, err := f.Reports.Content(t.Context(), fresh, report.ContentQuery{Range: days, Order: order, Filter: filter, Paging: first, WithContentTypes: true})
					return err
				})
			}
		}
		expectLinear("a conversion's chain", func() error {
			got, err := f.Reports.Conversions(t.Context(), fresh, report.ConversionQuery{Range: days, Paging: first, WithChains: true})
			if err == nil && (got.Total != size || len(got.Rows[0].Chain)+got.Rows[0].ChainOmitted != size-1) {
				t.Errorf("%d conversions, the last behind %d and %d shares", got.Total, len(got.Rows[0].Chain), got.Rows[0].ChainOmitted)
			}
			return err
		})
		expectLinear("live readers", func() error {
			_, err := f.Store.Live(t.Context(), fresh, days.To.Start(time.UTC))
			return err
		})
		expectLinear("an erasure", func() error { return f.Store.Purge(t.Context(), fresh, []string{"new1", "new2"}) })
	})
}

func TestAReportThatWouldHoldTooMuchIsRefused(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	s := f.Site(t, "blog", "UTC")
	days := f.LastDays(s, 1)
	f.Append(t, chain(s, "reader", days.To, 500)...)
	f.RollUp(t)
	only := func(_ any, err error) error { return err }
	for limit, want := range map[int64]fault.Code{50_000: fault.CodeLimit, 5_000_000: ""} {
		f.Reports.MaxBytes = limit
		for name, err := range map[string]error{
			"filtered":    only(f.Reports.Content(t.Context(), s, report.ContentQuery{Range: days, Order: report.ByViews, Filter: report.Filter{Country: new("")}})),
			"chains":      only(f.Reports.Referrals(t.Context(), s, report.ReferralQuery{Range: days})),
			"conversions": only(f.Reports.Conversions(t.Context(), s, report.ConversionQuery{Range: days})),
		} {
			if fault.CodeOf(err) != want || (err != nil && !strings.Contains(err.Error(), "DOGEAR_REPORT_MEMORY")) {
				t.Errorf("%s within %d bytes: %v", name, limit, err)
			}
		}
		// This one holds only its page of rows.
		topPage(t, f, s, days)
	}
}
