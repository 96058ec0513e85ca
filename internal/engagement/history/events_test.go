package history_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/history"
	"github.com/dogear/dogear/internal/engagement/transfer"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/erasure"
)

const day = 24 * time.Hour

// exported returns generated visits as a file, and as the site stores that file's lines. No session lasts over two days.
func (f *fixture) exported(t *testing.T, days calendar.Range, n int) (file string, stored []event.Event) {
	events := bruteforce.GenerateVisits(storetest.Seeded(7), f.site, days, n)
	for i := range events {
		events[i].SessionID += fmt.Sprint("-", int(calendar.DayOf(events[i].At, f.site.Zone)/2))
	}
	var text bytes.Buffer
	must(t, transfer.Export(&text, func(yield func([]event.Event, error) bool) { yield(events, nil) }))
	parse := transfer.JSONLines(f.site)
	for line := range bytes.Lines(text.Bytes()) {
		if e, err := parse(line); err == nil {
			file, stored = file+string(line), append(stored, e)
		}
	}
	return file, stored
}

func lineAt(visitor, at string, more ...string) string {
	return fmt.Sprintf(`{"type":"pageview","visitorId":%q,"sessionId":"s","ts":"%sZ","path":"/a"%s}`+"\n", visitor, at, strings.Join(more, ""))
}

func TestTotalsOfOldEventsAreThoseThatDogearWouldHaveKept(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.site = f.AddGoal(t, f.Site(t, "own", "America/New_York"), "Read", storetest.Is(explore.Page, bruteforce.Paths[0]))
	own, days := f.site, f.LastDays(f.site, 8)
	file, events := f.exported(t, days, 1500)
	f.Append(t, events...)
	f.RollUp(t)
	f.Advance(200 * day)
	must(t, f.Store.Expire(t.Context()))

	f.site = f.AddGoal(t, f.Site(t, "new", "America/New_York"), "Read", storetest.Is(explore.Page, bruteforce.Paths[0]))
	if im := f.bring(t, "jsonl", file+file); im.Events != 0 || im.Days < 8 || im.Skipped["repeats of another row"] == 0 {
		t.Fatalf("the summary is %+v", im.Summary)
	}
	for _, d := range explore.Dimensions {
		// A page's facts are those of each day here, and the latest there. These sites collect no regions, so none is imported.
		if !d.InHistory() || slices.Contains([]explore.Name{"AUTHOR", "SECTION", "TOPIC", "PUBLISHED", "REGION"}, d.Name) || d.Kind == explore.OfTime {
			continue
		}
		want, _ := storetest.Explore(t, f.Reports, own, explore.Selection{Range: days}, "DAY", d.Name)
		got, _ := storetest.Explore(t, f.Reports, f.site, explore.Selection{Range: days}, "DAY", d.Name)
		// Only the site's own days know who came back.
		delete(want, "totals")
		delete(got, "totals")
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("by %s (-own +imported):\n%.1500s", d.Name, diff)
		}
	}
	f.bring(t, "jsonl", lineAt("a", "2020-01-01T10:00:00", `,"page":{"authors":["Ann"]}`)+lineAt("b", "2020-01-01T11:00:00"))
	f.expect(t, between("2020-01-01", "2020-01-01"), "AUTHOR", "views", counts{"Ann": 2})
}

func TestUndoLeavesOnlyTheSitesOwnEvents(t *testing.T) {
	pgtest.EachEdition(t, func(t *testing.T, server pgtest.Server) {
		f := &fixture{Fixture: storetest.New(t, server)}
		f.service, f.site = &history.Service{Pool: f.Pool, Store: f.Store, Now: f.Now}, f.Site(t, "blog", "Asia/Calcutta")
		days := f.LastDays(f.site, 5)
		days.To--
		file, imported := f.exported(t, days, 500)
		file += lineAt("only-imported", days.To.String()+"T10:00:00", `,"path":"/only-imported","title":"only-imported","props":{"only-imported":1}`)
		im := f.bring(t, "jsonl", file)
		if im.Events != int64(len(imported))+1 || im.Days != 0 {
			t.Fatalf("the summary is %+v", im.Summary)
		}
		if again := f.bring(t, "jsonl", file); !again.IsEmpty() || again.RepeatedDays < 4 || again.OwnDays != 0 {
			t.Errorf("the second summary is %+v", again.Summary)
		}
		// Some are of the same visitors, on the same days.
		own := bruteforce.Generate(storetest.Seeded(2), f.site, days, 150)
		f.Append(t, own...)
		f.RollUp(t)
		if kept := f.undo(t, im); len(kept) > 0 {
			t.Errorf("%v are said to be kept", kept)
		}
		if stored := f.Count(t, `SELECT count(*) FROM events`); stored != len(own) {
			t.Errorf("%d events are left, of which %d are the site's own", stored, len(own))
		}
		f.Check(t, f.site, days, own)
		f.ExpectNowhere(t, "only-imported")
		f.expectNothing(t)
	})
}

func TestUndoTakesTheDaysThatWereFrozenSince(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	var file string
	for _, date := range []string{"07-01", "08-10", "08-11", "08-12", "10-01"} {
		file += lineAt("a", "2026-"+date+"T10:00:00")
	}
	im, all := f.bring(t, "jsonl", file), between("2026-07-01", "2026-10-31")
	f.Append(t, storetest.Pageview(f.site, "own", time.Date(2026, 8, 11, 12, 0, 0, 0, time.UTC)))
	f.RollUp(t)
	f.Advance(20 * day)
	must(t, f.Store.Expire(t.Context()))
	f.expect(t, all, "", "views", counts{"": 6})

	// The day that also had a visitor of the site's own stays whole.
	if kept := fmt.Sprint(f.undo(t, im)); kept != "[2026-08-11]" {
		t.Errorf("the days said to be kept are %s", kept)
	}
	f.expect(t, between("2026-08-11", "2026-08-11"), "", "views", counts{"": 2})
	f.expect(t, all, "", "views", counts{"": 2})
	f.expect(t, all, "", "visitors", counts{"": 2})
}

func TestEventsThatMustNotCountDoNotOnEitherSideOfTheHorizon(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	_, err := f.Erasures(t).Erase(t.Context(), f.site, erasure.Subject{ID: "erased-one"})
	must(t, err)
	f.Append(t, storetest.Pageview(f.site, "own", time.Date(2026, 10, 2, 12, 0, 0, 0, time.UTC)))
	var file string
	for _, date := range []string{"2024-03-01", "2026-10-01", "2026-10-02"} {
		file += lineAt("a", date+"T10:00:00") + lineAt("erased-one", date+"T10:00:00") + lineAt("bot", date+"T10:00:00", `,"isBot":true`)
	}
	im := f.bring(t, "jsonl", file+"{\n"+lineAt("a", "2030-01-01T10:00:00"))
	if im.Events != 2 || im.Days != 1 || im.OwnDays != 1 || im.Skipped["of an erased visitor"] != 2 || im.BadCount != 2 {
		t.Errorf("the summary is %+v", im.Summary)
	}
	f.expect(t, between("2024-03-01", "2026-10-31"), "", "views", counts{"": 3})
	f.ExpectNowhere(t, "erased-one")
}

func TestAFailedImportLeavesNoEvent(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	failing := *history.FormatNamed("jsonl")
	failing.Read = func(ctx context.Context, in *history.Input, to *history.Sink) error {
		must(t, history.FormatNamed("jsonl").Read(ctx, in, to))
		return fmt.Errorf("broke after %d events", f.Count(t, `SELECT count(*) FROM events`))
	}
	in, err := history.OpenStream("export", strings.NewReader(lineAt("short-lived", "2026-10-01T10:00:00")))
	must(t, err)
	defer in.Close()
	_, err = f.service.Run(t.Context(), history.Request{Site: f.site, Format: &failing, Input: in})
	expectFailure(t, err, "broke after 1 events")
	f.expectNothing(t)
	f.ExpectNowhere(t, "short-lived")
	f.expect(t, between("2026-10-01", "2026-10-01"), "", "views", counts{"": 0})
}
