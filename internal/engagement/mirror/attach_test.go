package mirror_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/ops/backup"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/site"
)

func TestANewMirrorGetsTheEventsAndTheFrozenDays(t *testing.T) {
	t.Parallel()
	f := newFixture(t, pgtest.Apache, pgtest.Plain)
	f.days = f.LastDays(f.site, 8)
	f.fill(t, 1, 600)
	same := func(when string) {
		t.Helper()
		horizon := f.Reports.Horizon(f.site)
		for _, days := range []calendar.Range{f.days, {From: horizon, To: horizon + 9}, {From: horizon - 2, To: horizon + 1}} {
			if want, got := storetest.Figures(t, f.Reports, f.site, days), storetest.Figures(t, f.mirror.Reports, f.site, days); got != want {
				t.Errorf("%s, over %v (-primary +mirror):\n%s", when, days, cmp.Diff(want, got))
			}
		}
	}
	// A mirror that never saw a session's entry cannot fold it as the primary did, so these agree once they are copied.
	sameTotals := func(when string) {
		t.Helper()
		frozen := explore.Selection{Range: calendar.Range{From: f.days.From, To: f.Reports.Horizon(f.site) - 1}}
		want, _ := storetest.Explore(t, f.Reports, f.site, frozen, "DAY", "SOURCE")
		if got, _ := storetest.Explore(t, f.mirror.Reports, f.site, frozen, "DAY", "SOURCE"); len(want) < 5 || !cmp.Equal(want, got) {
			t.Errorf("%s, the %d day totals (-primary +mirror):\n%s", when, len(want), cmp.Diff(want, got))
		}
	}
	f.Advance(calendar.DefaultRetention - 5*24*time.Hour)
	must(t, f.Store.Expire(t.Context()))

	f.connect(t, pgtest.Plain.Empty(t))
	if !f.degraded(t) {
		t.Error("an empty mirror answered")
	}
	must(t, f.pair.Expire(t.Context())) // as the job may, between the set-up and the events
	f.reconcile(t)
	same("once it is filled")
	sameTotals("once it is filled")
	f.awaitMirror(t)

	f.Advance(2 * 24 * time.Hour)
	must(t, f.Store.Expire(t.Context()))
	must(t, f.pair.Expire(t.Context()))
	if done := f.reconcile(t); done.Repaired != 0 {
		t.Errorf("two days later: %+v", done)
	}
	same("two days later")
	sameTotals("two days later")

	f.Advance(10 * 24 * time.Hour)
	must(t, f.pair.Expire(t.Context()))
	f.mirror.ExpectNowhere(t, "visitor-")
	same("once every event has expired")
	f.reconcile(t)
	sameTotals("once every event has expired")
}

// The primary has been restored from a backup that is older than a site, some events and an erasure.
func TestTheMirrorMakesUpWhatARestoredPrimaryLacks(t *testing.T) {
	t.Parallel()
	f := newFixture(t, pgtest.Plain, pgtest.Apache)
	later := f.Site(t, "later", "UTC")
	ofLater := bruteforce.Generate(storetest.Seeded(2), later, f.days, 100)
	f.Append(t, ofLater...)
	events, visitor := f.fill(t, 1, 300), bruteforce.VisitorID(2)
	f.erase(t, visitor)
	must(t, f.erasures.FinishPending(t.Context()))

	f.Fixture = f.On(pgtest.Plain.Migrated(t))
	f.Site(t, f.site.Slug, f.site.TimeZone)
	var created time.Time
	must(t, f.mirror.Pool.QueryRow(t.Context(), `SELECT created_at FROM sites WHERE id = $1`, f.site.ID).Scan(&created))
	f.Exec(t, `UPDATE sites SET created_at = $1`, created)
	f.Append(t, events[:200]...)
	f.connect(t, f.mirror.Database)

	f.reconcile(t)
	f.expectBoth(t, storetest.Without(events, visitor))
	f.Check(t, later, f.days, ofLater)
	if next := f.Site(t, "next", "UTC"); next.ID <= later.ID {
		t.Errorf("a new site has the id %d", next.ID)
	}
}

func TestARestoredPrimaryCanReuseARevisionAndMakeSites(t *testing.T) {
	t.Parallel()
	f := newFixture(t, pgtest.Plain, pgtest.Plain)
	events := f.fill(t, 1, 200)
	var file bytes.Buffer
	_, err := backup.Write(t.Context(), f.Pool, nil, &file)
	must(t, err)
	callBlog := func(contentType string) {
		f.site, err = site.NewRegistry(f.Pool).Update(t.Context(), f.site.Slug, func(s *site.Settings) {
			s.ContentRules = content.Rules{{Match: content.Prefix, Path: "/blog", ContentType: contentType}}
		})
		must(t, err)
	}
	callBlog("one")
	later := f.Site(t, "later", "UTC")
	ofLater := bruteforce.Generate(storetest.Seeded(2), later, f.days, 50)
	f.Append(t, ofLater...)
	f.catchUp(t)

	f.Fixture = f.On(pgtest.Plain.Migrated(t))
	saved, err := backup.Open(bytes.NewReader(file.Bytes()), int64(file.Len()))
	must(t, err)
	must(t, saved.Restore(t.Context(), f.Pool, false))
	callBlog("two")
	f.Site(t, "newer", "UTC")
	f.connect(t, f.mirror.Database)

	f.reconcile(t)
	f.expectBoth(t, events)
	f.Check(t, later, f.days, ofLater)
	views := func(store *storetest.Fixture) int64 {
		typed, err := store.Reports.Content(t.Context(), f.site, report.ContentQuery{Range: f.days, ContentType: "two", Order: report.ByViews})
		must(t, err)
		return typed.Totals.Views
	}
	if want, got := views(f.Fixture), views(f.mirror); got != want || want == 0 {
		t.Errorf("the new type has %d views in the mirror, and %d in the primary", got, want)
	}
}

func TestASiteDoesNotInheritTheEventsOfAnotherWithItsID(t *testing.T) {
	t.Parallel()
	f := newFixture(t, pgtest.Plain, pgtest.Plain)
	f.fill(t, 1, 50)
	f.Fixture = f.On(pgtest.Plain.Migrated(t))
	f.site = f.Site(t, "another", "UTC")
	f.connect(t, f.mirror.Database)
	f.reconcile(t)
	f.expectBoth(t, nil)
}

func TestTheWrongDatabaseIsNeverTakenForAMirror(t *testing.T) {
	t.Parallel()
	f, foreign := newFixture(t, pgtest.Plain, pgtest.Plain), storetest.New(t, pgtest.Plain)
	foreign.Site(t, "theirs", "UTC")
	for want, database := range map[string]*pgtest.Database{"leads to the primary": f.Database, "another installation": foreign.Database} {
		f.connect(t, database)
		if _, err := f.pair.Reconcile(t.Context()); err == nil || !strings.Contains(err.Error(), want) || !f.degraded(t) {
			t.Errorf("want %q: %v", want, err)
		}
	}
	if foreign.Count(t, `SELECT count(*) FROM sites, secrets WHERE slug = 'theirs' AND value = $1`, []byte(foreign.Key)) != 1 {
		t.Error("the other installation was changed")
	}
}
