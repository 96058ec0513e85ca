package postgres_test

import (
	"testing"

	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/site"
)

func TestNewSettingsAreCountedBackToTheHorizon(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	s := f.Site(t, "blog", "Europe/Berlin")
	days := f.LastDays(s, 14)
	events := bruteforce.Generate(storetest.Seeded(1), s, days, 800)
	f.Append(t, events[:700]...)
	f.RollUp(t)

	s, err := f.Sites.Update(t.Context(), s.Slug, func(s *site.Settings) {
		s.ContentRules = content.Rules{{Match: content.Prefix, Path: "/docs", ContentType: "blog"}, {Match: content.Exact, Path: "/blog/a", ContentType: "home"}}
		s.Origins, s.DarkSocialDepth = []string{"https://news.example.org"}, 1
	})
	storetest.Must(t, err)
	during, err := f.Reports.Content(t.Context(), s, report.ContentQuery{Range: days, Order: report.ByViews})
	storetest.Must(t, err)
	if during.Exact {
		t.Error("the report is exact before the rebuild")
	}
	_, err = f.Store.RollUpPass(t.Context(), s.ID)
	storetest.Must(t, err)
	f.Append(t, events[700:]...)
	f.RollUp(t)
	for seed := range uint64(4) {
		bruteforce.Of(s, events).Check(t, f.Reports, days, storetest.Seeded(seed))
	}
}

// Counted once for each mark, a visitor's rows would be written as often as they sent beacons.
func TestAVisitorsMarksAreClaimedTogether(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	s := f.Site(t, "blog", "UTC")
	f.Exec(t, `INSERT INTO rollup_marks (site_id, visitor_id, ts)
		SELECT $1, md5((n % 8000)::text), $2 FROM generate_series(1, 3 * 8000) n`, s.ID, f.Now())
	_, err := f.Store.RollUpPass(t.Context(), s.ID)
	storetest.Must(t, err)
	const left = `SELECT count(*) FROM (SELECT FROM rollup_marks GROUP BY visitor_id HAVING count(*) BETWEEN $1 AND $2) visitors`
	if untouched, split := f.Count(t, left, 3, 3), f.Count(t, left, 1, 2); untouched < 5000 || untouched > 6000 || split > 2 {
		t.Errorf("of 8,000 visitors, a pass left all the marks of %d, and some of %d", untouched, split)
	}
}
