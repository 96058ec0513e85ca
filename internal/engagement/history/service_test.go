package history_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/history"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/testkit/storetest"
)

const lastDays = "date,page,visitors,pageviews\n2026-11-02,/a,2,20\n2026-11-03,/a,3,30\n2026-11-04,/a,4,40\n"

func (f *fixture) view(t *testing.T, visitor string, daysAgo int) {
	view := storetest.Pageview(f.site, visitor, f.Now().AddDate(0, 0, -daysAgo))
	view.VisitorID = visitor
	f.Append(t, view)
}

func TestADayWithTheSitesOwnDataIsLeftOut(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.view(t, "early", 1)
	if im := f.bring(t, "plausible", lastDays); im.Days != 2 || im.OwnDays != 1 || !strings.Contains(im.Notes()[0], "its own data: 1") {
		t.Errorf("the summary is %+v", im.Summary)
	}
	days := between("2026-11-02", "2026-11-04", storetest.Is("PAGE", "/a"))
	f.expect(t, days, "DAY", "views", counts{"2026-11-02": 20, "2026-11-03": 30, "2026-11-04": 1})
	f.expect(t, days, "DAY", "shares", counts{"2026-11-02": null, "2026-11-03": null, "2026-11-04": 0})
	for _, row := range f.ask(t, days, "DAY").Rows {
		if row.Imported != (row.Keys[0] != "2026-11-04") {
			t.Errorf("%s is imported: %t", row.Keys, row.Imported)
		}
	}
	if own := f.ask(t, between("2026-11-04", "2026-11-05")); !own.Exact || own.Imported != nil {
		t.Errorf("the site's own days give %+v", own)
	}

	// What no totals can answer is answered from the other days.
	f.expect(t, days, "PAGE SOURCE", "views", counts{"/a ": 1})
	byReading := between("2026-11-02", "2026-11-04", storetest.Is("READ", "glanced"))
	f.expect(t, byReading, "DAY", "views", counts{"2026-11-02": null, "2026-11-03": null, "2026-11-04": 1})
	for _, by := range []explore.Name{"HOUR", "AUTHOR", "SOURCE"} {
		if answer := f.ask(t, between("2026-11-02", "2026-11-04"), by); answer.Exact || answer.ImportedLeftOut != 2 {
			t.Errorf("by %s: %+v", by, answer.Imported)
		}
	}

	// Events that come later replace their day, and both stay apart past the horizon.
	f.view(t, "late", 2)
	f.RollUp(t)
	for range 2 {
		f.expect(t, days, "DAY", "views", counts{"2026-11-02": 20, "2026-11-03": 1, "2026-11-04": 1})
		f.expect(t, days, "PAGE", "visitors", counts{"/a": 4})
		f.Advance(200 * 24 * time.Hour)
		must(t, f.Store.Expire(t.Context()))
		f.RollUp(t)
	}
}

func TestImportingTwiceAndUndoing(t *testing.T) {
	t.Parallel()
	f, export := newFixture(t), plausibleExport.zipped(t)
	first := f.bring(t, "plausible", export)
	if again := f.bring(t, "plausible", export); !again.IsEmpty() || again.RepeatedDays != 3 || again.ID != 0 {
		t.Errorf("the second import is %+v", again)
	}
	// A day keeps to one product.
	other := f.bring(t, "ga4", "Date,Views,Key events\n20240303,500,1\n20240304,7,1\n")
	month := between("2024-03-01", "2024-03-31")
	f.expect(t, month, "", "views", counts{"": 47})
	if listed, err := f.service.List(t.Context(), f.site); err != nil || len(listed) != 2 || listed[0].RepeatedDays != 1 || listed[1].ID != first.ID {
		t.Errorf("the list is %+v: %v", listed, err)
	}
	if _, err := f.service.Undo(t.Context(), f.Site(t, "shop", "UTC"), first.ID); fault.CodeOf(err) != fault.CodeNotFound {
		t.Errorf("undoing another site's import: %v", err)
	}
	f.undo(t, first)
	f.expect(t, month, "", "views", counts{"": 7})
	f.undo(t, other)
	f.expectNothing(t)
}

// runWith imports a good file, and then does something before the import can end.
func (f *fixture) runWith(ctx context.Context, t *testing.T, then func() error) error {
	format := *history.FormatNamed("plausible")
	read := format.Read
	format.Read = func(ctx context.Context, in *history.Input, to *history.Sink) error {
		return errors.Join(read(ctx, in, to), then())
	}
	in, err := history.OpenStream("export", strings.NewReader(lastDays))
	must(t, err)
	defer in.Close()
	_, err = f.service.Run(ctx, history.Request{Site: f.site, Format: &format, Input: in})
	return err
}

func TestAnImportThatFailsLeavesNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	expectFailure(t, f.runWith(t.Context(), t, func() error { return errors.New("no disk") }), "no disk")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	expectFailure(t, f.runWith(ctx, t, func() error {
		// Nobody may tidy or undo it while it runs.
		must(t, f.service.Tidy(ctx))
		listed, err := f.service.List(ctx, f.site)
		must(t, err)
		if _, err := f.service.Undo(ctx, f.site, listed[0].ID); listed[0].State != history.Running || fault.CodeOf(err) != fault.CodeConflict {
			t.Errorf("it is %+v: %v", listed[0], err)
		}
		cancel()
		return nil
	}), "canceled")
	f.expectNothing(t)

	// A killed one leaves only its record.
	f.AwaitNoLocks(t)
	f.Exec(t, `INSERT INTO imports (site_id, format, file_name, state) VALUES ($1, 'ga4', 'killed', 'RUNNING')`, f.site.ID)
	must(t, f.service.Tidy(t.Context()))
	if listed, err := f.service.List(t.Context(), f.site); err != nil || listed[0].State != history.Failed {
		t.Errorf("the killed import is %+v: %v", listed[0], err)
	}
}

func TestADeletedSiteKeepsNoImport(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.bring(t, "plausible", plausibleExport.zipped(t))
	expectFailure(t, f.runWith(t.Context(), t, func() error {
		err := f.Sites.Delete(t.Context(), f.site.Slug)
		return errors.Join(err, f.Store.PurgeDeletedSites(t.Context()))
	}), "the site was deleted")
	f.expectNothing(t)
}

func TestADayWithManyPagesInNoOrder(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	// Enough to pass through the temporary file, and for each day to sum its rarest pages.
	const pages, repeats = 10_100, 6
	var file strings.Builder
	file.WriteString("date,page,pageviews\n")
	for range repeats {
		for page := range pages {
			for day := 1; day <= 3; day++ {
				fmt.Fprintf(&file, "2024-03-0%d,/%060d,%d\n", day, page, page+day)
			}
		}
	}
	f.bring(t, "plausible", file.String())
	f.expect(t, march, "", "views", counts{"": repeats * (3*pages*(pages-1)/2 + 6*pages)})
	two := between("2024-03-02", "2024-03-02", storetest.Is("PAGE", fmt.Sprintf("/%060d", 5000), explore.Other))
	f.expect(t, two, "PAGE", "views", counts{fmt.Sprintf("/%060d", 5000): repeats * 5002, explore.Other: repeats * (100*99/2 + 200)})
}
