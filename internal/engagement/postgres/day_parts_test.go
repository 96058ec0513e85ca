package postgres_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/daycolumn"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/site"
)

// The suite's sites are too small to leave their first block, or to fill a recent part.
func TestVisitorsInSeveralBlocksAndInSettledPartsEqualABruteForceCount(t *testing.T) {
	t.Parallel()
	f, random := storetest.New(t, pgtest.Plain), storetest.Seeded(1)
	s := f.Site(t, "blog", "Europe/Berlin")
	days := f.LastDays(s, 2)
	events := bruteforce.GenerateVisits(random, s, days, 4000)
	// The last few leave outdated rows in the settled parts.
	for i, batch := range [][]event.Event{events[:50], events[50:100], events[100:2000], events[2000:3900], events[3900:]} {
		f.Append(t, batch...)
		f.RollUp(t)
		if i < 2 {
			f.Exec(t, `UPDATE rollup_states SET next_visitor = next_visitor + $1`, daycolumn.BlockVisitors)
		}
	}
	days.From--
	bruteforce.Of(s, events).Explorer(f.Now()).Check(t, f.Reports, days, random, 5)
	if f.Count(t, `SELECT count(*) FROM (SELECT FROM day_parts GROUP BY day, first_visitor >> 16 HAVING count(*) > 1) both_kinds`) < 2 ||
		f.Count(t, `SELECT count(DISTINCT first_visitor >> 16) FROM day_parts`) != 3 {
		t.Fatal("the parts are not as this test needs them")
	}
	erased := []string{bruteforce.VisitorID(0), bruteforce.VisitorID(100)}
	storetest.Must(t, f.Store.Purge(t.Context(), s, erased))
	bruteforce.Of(s, storetest.Without(events, erased...)).Explorer(f.Now()).Check(t, f.Reports, days, random, 5)
}

func totalsOf(t *testing.T, f *storetest.Fixture, s *site.Site, days calendar.Range) report.Figures {
	t.Helper()
	rows, _ := storetest.Explore(t, f.Reports, s, explore.Selection{Range: days})
	return rows["totals"]
}

func TestANewEventRewritesLittleOfItsDayAndAnErasureOnePart(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	s := f.Site(t, "blog", "UTC")
	days := f.LastDays(s, 1)
	onFewPages := func(i int, e *event.Event) { e.Path, e.SessionID = fmt.Sprint("/", i%5), "s" }
	for visitor := range 80 {
		f.Append(t, views(s, fmt.Sprint("visitor ", visitor), days.To, 5+245*min(visitor, 1), onFewPages)...)
	}
	f.RollUp(t)
	rewritten := func(change func()) (parts, rows int) {
		f.Exec(t, `DROP TABLE IF EXISTS versions; CREATE TABLE versions AS SELECT xmin::text AS version FROM day_parts`)
		change()
		const changed = ` FROM day_parts WHERE xmin::text NOT IN (SELECT version FROM versions)`
		return f.Count(t, `SELECT count(*)`+changed), f.Count(t, `SELECT sum(row_count)`+changed)
	}
	_, rows := rewritten(func() {
		f.Append(t, views(s, "visitor 0", days.To, 6, onFewPages)[5], storetest.Pageview(s, "new", days.To.Start(s.Zone)))
		f.RollUp(t)
	})
	if rows != 7 || f.Count(t, `SELECT count(*) FROM day_parts`) < 3 {
		t.Errorf("two events rewrote %d rows", rows)
	}
	if got := totalsOf(t, f, s, days); got["views"] != int64(79*250+7) || got["visitors"] != int64(81) {
		t.Errorf("the totals are %v", got)
	}
	rewritten(func() { storetest.Must(t, f.Store.Purge(t.Context(), s, []string{"visitor 0"})) })
	if parts, _ := rewritten(func() { storetest.Must(t, f.Store.Purge(t.Context(), s, []string{"visitor 7"})) }); parts != 1 {
		t.Errorf("an erasure rewrote %d parts", parts)
	}
	if got := totalsOf(t, f, s, days); got["views"] != int64(78*250+1) || f.Count(t, `SELECT sum(row_count) FROM day_parts`) != 78*250+1 {
		t.Errorf("after two erasures the totals are %v", got)
	}
}

func TestASessionWithTooManyEventsIsFoldedADayAtATime(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	s := f.Site(t, "blog", "UTC")
	days := f.LastDays(s, 2)
	oneSession := func(_ int, e *event.Event) { e.Path, e.SessionID = "/", "endless" }
	const half = explore.MaxVisitorDayEvents / 2
	f.Append(t, views(s, "monitor", days.From, half, oneSession)...)
	for more, sessions := range []int64{1, 2} {
		f.Append(t, views(s, "monitor", days.To, half+more, oneSession)[more*half:]...)
		f.RollUp(t)
		if got := totalsOf(t, f, s, days); got["sessions"] != sessions || got["views"] != int64(2*half+more) || got["visitors"] != int64(1) {
			t.Errorf("with %d events over the limit: %v", more, got)
		}
	}
}

func TestANewEventOfAMonitorsLongSessionRewritesOneDay(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	s := f.Site(t, "blog", "UTC")
	days := f.LastDays(s, 8)
	oneSession := func(_ int, e *event.Event) { e.Path, e.SessionID = "/", "endless" }
	for day := days.From; day <= days.To; day++ {
		f.Append(t, views(s, "monitor", day, 288, oneSession)...)
	}
	f.RollUp(t)
	f.Append(t, views(s, "monitor", days.To, 289, oneSession)[288])
	f.RollUp(t)
	if rows := f.Count(t, `SELECT sum(row_count) FROM day_parts WHERE xmin = (SELECT xmin FROM day_parts WHERE day = $1)`, days.To); rows != 289 {
		t.Errorf("it rewrote %d rows", rows)
	}
}

// A day that passes the horizon before the fold reaches it has only the older rollups.
func TestEventsFromBeforeThereWerePartsAreFoldedInTheBackground(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	s := f.Site(t, "blog", "UTC")
	days := f.LastDays(s, 5)
	events := bruteforce.GenerateVisits(storetest.Seeded(1), s, days, 500)
	click := storetest.Pageview(s, "click", days.From.Start(s.Zone))
	click.Type, click.Target = event.CTAClick, "newsletter"
	f.Append(t, append(events, click)...)
	f.RollUp(t)
	days.From--
	before, _ := storetest.Explore(t, f.Reports, s, explore.Selection{Range: days}, "DAY")
	f.Exec(t, `TRUNCATE day_parts, visitor_numbers; UPDATE rollup_states SET fold_version = DEFAULT, folded_from = DEFAULT`)

	for pass := range 4 {
		if _, exact := storetest.Explore(t, f.Reports, s, explore.Selection{Range: days}); exact || !topPage(t, f, s, days).Exact {
			t.Fatalf("after %d passes explore is exact, or the older report is not", pass)
		}
		where := []explore.Condition{storetest.Is("COUNTRY", "DE")}
		conversions, err := f.Reports.Conversions(t.Context(), s, report.ConversionQuery{Range: days, Where: where})
		storetest.Must(t, err)
		chains, err := f.Reports.Referrals(t.Context(), s, report.ReferralQuery{Range: days, Where: where})
		storetest.Must(t, err)
		if conversions.Exact || chains.Exact {
			t.Error("conversions or chains are exact under a condition")
		}
		_, err = f.Store.RollUpPass(t.Context(), s.ID)
		storetest.Must(t, err)
	}
	// As a node of the first release would, it moves the horizon and leaves the parts.
	f.Exec(t, `UPDATE rollup_states SET frozen_before = $1`, days.To)
	f.Advance(calendar.DefaultRetention + 24*time.Hour)
	storetest.Must(t, f.Store.Expire(t.Context()))
	after, _ := storetest.Explore(t, f.Reports, s, explore.Selection{Range: days}, "DAY")
	for day := days.From + 1; day <= days.To; day++ {
		want, got := before[day.String()], after[day.String()]
		if folded := day > days.To-3; !folded {
			want["finishes"] = nil
		}
		for _, name := range []string{"visitors", "views", "shares", "conversions", "finishes"} {
			if got[name] != want[name] {
				t.Errorf("%s of %s: %v, want %v", name, day, got[name], want[name])
			}
		}
	}
	if got := after["totals"]; got["visitors"] != before["totals"]["visitors"] || got["finishRate"] != nil {
		t.Errorf("the totals are %v, and were %v", got, before["totals"])
	}
	inGermany, _ := storetest.Explore(t, f.Reports, s, explore.Selection{Range: days, Where: []explore.Condition{storetest.Is("COUNTRY", "DE")}}, "DAY")
	onLinux, _ := storetest.Explore(t, f.Reports, s, explore.Selection{Range: days, Where: []explore.Condition{storetest.Is("OS", "Linux")}}, "DAY")
	if old := (days.From + 1).String(); inGermany[old]["views"].(int64) == 0 || inGermany[old]["visitors"] != nil || onLinux[old]["views"] != nil {
		t.Errorf("an unfolded day has %v in Germany, and %v on Linux", inGermany[old], onLinux[old])
	}
	byOS, _ := storetest.Explore(t, f.Reports, s, explore.Selection{Range: days}, "OS")
	byDayAndOS, _ := storetest.Explore(t, f.Reports, s, explore.Selection{Range: days}, "DAY", "OS")
	if last := days.To.String(); len(byOS["Linux"]) > 0 || byDayAndOS[last+" Linux"]["views"] != onLinux[last]["views"] {
		t.Errorf("Linux has %v over all days, and %v on the last", byOS["Linux"], byDayAndOS[last+" Linux"])
	}
	notDemo := storetest.Is("CTA_TARGET", "demo")
	notDemo.Op = explore.IsNot
	others, _ := storetest.Explore(t, f.Reports, s, explore.Selection{Range: days, Where: []explore.Condition{notDemo}}, "CTA_TARGET")
	if others["totals"]["actions"] != nil || others["newsletter"]["ctaClicks"] == nil {
		t.Errorf("without one target, the figures are %v", others)
	}
}
