package mirror_test

import (
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/history"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

func TestTheMirrorFollowsImports(t *testing.T) {
	t.Parallel()
	f := newFixture(t, pgtest.Plain, pgtest.Apache)
	f.fill(t, 1, 50)
	service := &history.Service{Pool: f.Pool, Store: f.Store, Now: f.Now}
	bring := func() *history.Import {
		in, err := history.OpenStream("pages.csv", strings.NewReader("date,page,pageviews\n2024-03-01,/a,7\n"))
		must(t, err)
		defer in.Close()
		im, err := service.Run(t.Context(), history.Request{Site: f.site, Format: history.FormatNamed("plausible"), Input: in})
		must(t, err)
		return im
	}
	// The primary answers until the mirror has caught up.
	expect := func(views int64) {
		t.Helper()
		day, _ := calendar.ParseDay("2024-03-01")
		for _, degraded := range []bool{true, false} {
			answers, err := f.reports.Explore(t.Context(), f.site, explore.Selection{Range: calendar.Range{From: day, To: day}}, bruteforce.Everything())
			if must(t, err); answers[0].Totals["views"] != views || answers[0].Degraded != degraded {
				t.Errorf("got %+v, want %d views and degraded: %t", answers[0], views, degraded)
			}
			f.catchUp(t)
		}
	}
	im := bring()
	expect(7)
	_, err := service.Undo(t.Context(), f.site, im.ID)
	must(t, err)
	expect(0)
	bring()
	f.connect(t, pgtest.Plain.Migrated(t))
	expect(7)

	err = f.Sites.Delete(t.Context(), f.site.Slug)
	must(t, err)
	must(t, f.pair.PurgeDeletedSites(t.Context()))
	f.catchUp(t)
	if left := f.mirror.Count(t, `SELECT (SELECT count(*) FROM imports) + (SELECT count(*) FROM imported_totals)`); left != 0 {
		t.Errorf("the mirror keeps %d rows of a deleted site", left)
	}
}
