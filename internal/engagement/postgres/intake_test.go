package postgres_test

import (
	"bytes"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/names"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/ops/backup"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/site"
)

type namesFixture struct {
	*storetest.Fixture
	blog   *site.Site
	intake store.Appender
}

func newNamesFixture(t *testing.T, server pgtest.Server) namesFixture {
	f := storetest.New(t, server)
	return namesFixture{f, f.Site(t, "blog", "UTC"), f.Store.Intake()}
}

// named returns a custom event with a property of the same name, and the property "plan".
func (f namesFixture) named(visitor, name string, daysAgo int) event.Event {
	e := storetest.Pageview(f.blog, fmt.Sprint(visitor, name, daysAgo), f.Now().AddDate(0, 0, -daysAgo))
	e.Type, e.VisitorID, e.Name, e.Props = event.Custom, visitor, name, event.PropsOf(map[string]string{name: "1", "plan": "team"})
	return e
}

func (f namesFixture) many(prefix string, count int) (events []event.Event) {
	for i := range count {
		events = append(events, f.named("v", fmt.Sprint(prefix, i), 0))
	}
	return events
}

func (f namesFixture) send(t *testing.T, events ...event.Event) {
	t.Helper()
	_, err := f.intake.Append(t.Context(), events)
	storetest.Must(t, err)
}

func (f namesFixture) expect(t *testing.T, kind names.Kind, kept bool, want ...string) {
	t.Helper()
	list, err := f.Store.Names(t.Context(), f.blog)
	if got := list.Names(kind, kept); err != nil || !slices.Equal(got, want) {
		t.Errorf("%s names, kept %t: %q, want %q: %v", kind, kept, got, want, err)
	}
}

func TestNodesShareOneBoundOnNames(t *testing.T) {
	t.Parallel()
	f := newNamesFixture(t, pgtest.Plain)
	f.send(t, f.named("v", "signup", 0))
	var nodes sync.WaitGroup
	for node := range 4 {
		nodes.Go(func() {
			intake := f.Store.Intake()
			for batch := range slices.Chunk(f.many(fmt.Sprint("node", node, "-"), 200), 20) {
				if _, err := intake.Append(t.Context(), batch); err != nil {
					t.Error(err)
				}
			}
		})
	}
	nodes.Wait()
	for query, want := range map[string]int{
		`SELECT count(*) FROM events WHERE props::json->>'plan' = 'team'`:           801,
		`SELECT count(DISTINCT name) FROM events WHERE name <> '(other)'`:           names.MaxKept,
		`SELECT count(DISTINCT key) FROM events, json_object_keys(props::json) key`: names.MaxKept,
		`SELECT count(*) FROM event_names WHERE NOT kept`:                           2 * names.MaxLeftOut,
	} {
		if got := f.Count(t, query); got != want {
			t.Errorf("%s: %d, want %d", query, got, want)
		}
	}

	// Once a node has seen the list full, new names cost it no query: it stores them with the table gone.
	f.send(t, f.many("first", 1)...)
	f.Exec(t, `ALTER TABLE event_names RENAME TO away`)
	flood := f.many("flood", 2000)
	f.send(t, append(flood, f.named("w", "signup", 0))...)
	if flood[0].Name != "flood0" || f.Count(t, `SELECT count(*) FROM events WHERE name = 'signup'`) != 2 {
		t.Error("the caller's events were changed, or a name lost its place")
	}
}

func TestAnUnusedNameFreesItsPlace(t *testing.T) {
	t.Parallel()
	f := newNamesFixture(t, pgtest.Plain)
	f.send(t, f.many("old", names.MaxKept+1)...)
	f.expect(t, names.Event, false, "old500")
	f.Advance(48 * time.Hour)
	f.send(t, f.named("w", "old7", 0))
	storetest.Must(t, f.Store.Expire(t.Context()))
	f.expect(t, names.Event, false)

	f.Advance(calendar.DefaultRetention - 24*time.Hour)
	storetest.Must(t, f.Store.Expire(t.Context()))
	f.send(t, f.named("w", "new", 0))
	f.expect(t, names.Event, true, "new", "old7")
	f.expect(t, names.Property, true, "new", "old7", "plan")
}

func TestErasureTakesTheNamesThatNobodyElseUsed(t *testing.T) {
	pgtest.EachEdition(t, func(t *testing.T, server pgtest.Server) {
		f := newNamesFixture(t, server)
		bot := f.named("bot", "crawl", 0)
		bot.Agent.IsBot = true
		f.send(t, f.named("jane", "call Jane Roe", 3), f.named("jane", "call Jane Roe", 0), f.named("jane", "signup", 0), f.named("v", "signup", 9), bot)
		f.Exec(t, `INSERT INTO event_names VALUES ($1, 'event', 'Jane Roe, left out', false, now(), now())`, f.blog.ID)
		storetest.Must(t, f.Store.Purge(t.Context(), f.blog, []string{"jane"}))
		f.send(t, f.named("jane", "Jane Roe again", 0))
		f.ExpectNowhere(t, "Jane Roe")
		f.expect(t, names.Event, true, "signup")
		f.expect(t, names.Property, true, "plan", "signup")
	})
}

func TestNamesAreInABackupAndGoWithTheirSite(t *testing.T) {
	t.Parallel()
	f, ctx := newNamesFixture(t, pgtest.Plain), t.Context()
	f.send(t, f.named("v", "signup", 0))
	var file bytes.Buffer
	_, err := backup.Write(ctx, f.Pool, nil, &file)
	storetest.Must(t, err)
	opened, err := backup.Open(bytes.NewReader(file.Bytes()), int64(file.Len()))
	storetest.Must(t, err)
	into := pgtest.Plain.Empty(t)
	storetest.Must(t, opened.Restore(ctx, into.Pool, false))
	namesFixture{Fixture: f.On(into), blog: f.blog}.expect(t, names.Property, true, "plan", "signup")

	storetest.Must(t, f.Sites.Delete(ctx, f.blog.Slug))
	storetest.Must(t, f.Store.PurgeDeletedSites(ctx))
	f.ExpectNowhere(t, "signup")
}
